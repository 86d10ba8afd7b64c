package io.kanban.internal.engine.summary;

import io.kanban.Attachment;
import io.kanban.Comment;
import io.kanban.Event;
import io.kanban.EventKinds;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskFlow;
import io.kanban.Tasks;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.engine.query.TaskLister;
import io.kanban.internal.store.dao.EventDao;
import io.kanban.internal.text.Checks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A task's context. Parents are read only on request, since there may be thousands, each with a result of 1 MiB. */
public final class BriefView implements TaskBrief {
    private static final int LOG_LINES = 40;
    private static final int LOG_BYTES = 8_192;

    private final Engine engine;
    private final Task task;
    private final List<Long> parentIds;
    private final List<Run> earlierRuns;
    private final Optional<String> logTail;
    private final List<Comment> comments;
    private final List<Attachment> attachments;
    private final TaskFlow flow;

    /** For each comment that came with a move, the kind of that move's event. */
    private final Map<Long, String> moves;

    public BriefView(Engine engine, Tasks tasks, long id) {
        this.engine = engine;
        task = tasks.get(id);
        parentIds = engine.read(context -> SubtaskTree.parentsOf(context, id));
        flow = tasks.flow(id);
        earlierRuns =
                tasks.runs(id).stream().filter(run -> run.outcome().isPresent()).toList();
        logTail = earlierRuns.stream()
                .reduce((earlier, later) -> later)
                .filter(run -> !List.of("completed", "suspended")
                        .contains(run.outcome().orElse("")))
                .flatMap(run -> tasks.log(run).tail(LOG_LINES, LOG_BYTES));
        comments = tasks.comments(id);
        attachments = tasks.attachments(id);
        moves = comments.isEmpty() ? Map.of() : engine.read(context -> movesOfComments(context, id));
    }

    @Override
    public Task task() {
        return task;
    }

    @Override
    public int parentCount() {
        return parentIds.size();
    }

    @Override
    public Stream<Task> parents() {
        return parents(parentIds.size());
    }

    @Override
    public Stream<Task> parents(int most) {
        return last(parentIds, (int) Checks.atLeast("the number of parents", most, 0));
    }

    @Override
    public List<Run> earlierRuns() {
        return earlierRuns;
    }

    @Override
    public Optional<String> logTail() {
        return logTail;
    }

    @Override
    public List<Comment> comments() {
        return comments;
    }

    @Override
    public List<Attachment> attachments() {
        return attachments;
    }

    @Override
    public List<Comment> changeRequests() {
        return cameWith(EventKinds.CHANGES_REQUESTED);
    }

    @Override
    public List<Comment> answers() {
        return cameWith(EventKinds.UNBLOCKED);
    }

    @Override
    public TaskFlow flow() {
        return flow;
    }

    @Override
    public Stream<Task> subtasks(int most) {
        Checks.atLeast("the number of subtasks", most, 0);
        return last(engine.read(context -> FlowReader.subtasksOf(context, task.id())), most);
    }

    private Stream<Task> last(List<Long> ids, int most) {
        return TaskLister.byIds(engine, ids.subList(Math.max(0, ids.size() - most), ids.size()));
    }

    private List<Comment> cameWith(String move) {
        return comments.stream()
                .filter(comment -> move.equals(moves.get(comment.id())))
                .toList();
    }

    /** A move writes its comment's event just before its own. Reading that back also serves boards of earlier releases. */
    private static Map<Long, String> movesOfComments(ReadContext context, long id) {
        Map<Long, String> moves = new HashMap<>();
        Event comment = null;
        for (Event event : context.transaction.dao(EventDao.class).commentsAndReturns(id)) {
            if (event.kind().equals(EventKinds.COMMENTED)) {
                comment = event;
            } else if (comment != null) {
                if (comment.at().equals(event.at())
                        && comment.actor().equals(event.actor())
                        && comment.data().get("comment_id") instanceof Long commentId) {
                    moves.put(commentId, event.kind());
                }
                comment = null;
            }
        }
        return moves;
    }
}

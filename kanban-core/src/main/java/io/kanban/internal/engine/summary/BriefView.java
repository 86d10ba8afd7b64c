package io.kanban.internal.engine.summary;

import io.kanban.Attachment;
import io.kanban.Comment;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.internal.text.Checks;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A task's context. Parents are read only on request, since there may be thousands, each with a result of 1 MiB. */
public final class BriefView implements TaskBrief {
    private static final int LOG_LINES = 40;
    private static final int LOG_BYTES = 8_192;
    private static final int IDS_A_QUERY = 100;

    private final Tasks tasks;
    private final Task task;
    private final List<Long> parentIds;
    private final List<Run> earlierRuns;
    private final Optional<String> logTail;
    private final List<Comment> comments;
    private final List<Attachment> attachments;

    public BriefView(Tasks tasks, long id) {
        this.tasks = tasks;
        task = tasks.get(id);
        parentIds = Stream.concat(task.after().stream(), task.afterAny().stream())
                .sorted()
                .toList();
        earlierRuns =
                tasks.runs(id).stream().filter(run -> run.outcome().isPresent()).toList();
        logTail = earlierRuns.stream()
                .reduce((earlier, later) -> later)
                .filter(run -> !run.outcome().equals(Optional.of("completed")))
                .flatMap(run -> tasks.log(run).tail(LOG_LINES, LOG_BYTES));
        comments = tasks.comments(id);
        attachments = tasks.attachments(id);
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
        Checks.atLeast("the number of parents", most, 0);
        int end = parentIds.size();
        return IntStream.iterate(Math.max(0, end - most), from -> from < end, from -> from + IDS_A_QUERY)
                .mapToObj(from -> parentIds.subList(from, Math.min(end, from + IDS_A_QUERY)))
                .flatMap(ids -> tasks.list(
                        TaskQuery.builder().ids(ids).includeArchived(true).build()));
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
}

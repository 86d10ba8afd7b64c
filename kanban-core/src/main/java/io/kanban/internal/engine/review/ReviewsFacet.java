package io.kanban.internal.engine.review;

import io.kanban.Approval;
import io.kanban.ConflictException;
import io.kanban.DiffOptions;
import io.kanban.Merge;
import io.kanban.Revision;
import io.kanban.Task;
import io.kanban.Workspace;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.ReviewBackend;
import io.kanban.internal.store.dao.EventReader;
import io.kanban.internal.store.merge.MergeDao;
import io.kanban.internal.store.merge.WorktreeDao;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.text.WorkspaceChecks;
import io.kanban.internal.workspace.LocalWorkspaces;
import io.kanban.internal.workspace.SourceLines;
import io.kanban.internal.workspace.WorktreeDiff;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The use cases of {@link Reviews}. Git runs before each transaction, and never inside one. */
public final class ReviewsFacet implements ReviewBackend {
    private static final int MOST_PLACES = 20;

    private final Engine engine;
    private final Map<String, String> environment;
    private final LocalWorkspaces local;

    public ReviewsFacet(Engine engine) {
        this(engine, System.getenv());
    }

    private ReviewsFacet(Engine engine, Map<String, String> environment) {
        this.engine = engine;
        this.environment = environment;
        local = new LocalWorkspaces(engine.store().boardLocation(), environment);
    }

    private record RecordedWorkspace(String path, Optional<String> branch, Optional<String> base)
            implements Workspace {}

    @Override
    public ReviewBackend withEnvironment(Map<String, String> other) {
        return other.equals(environment) ? this : new ReviewsFacet(engine, other);
    }

    @Override
    public Optional<Workspace> workspace(long id) {
        TaskRow task = engine.read(context -> context.task(id));
        if (task.runCount == 0) {
            return Optional.empty();
        }
        Optional<Workspace> here = isHere(task) ? local.describe(id) : Optional.empty();
        return here.isPresent() || isHere(task)
                ? here
                : recordedWorktree(id)
                        .map(state -> new RecordedWorkspace(
                                state.path(), Optional.of(state.branch()), Optional.of(state.base())));
    }

    @Override
    public Revision revision(long id) {
        requireHere(id);
        return local.revision(id, lastReviewed(id));
    }

    @Override
    public void diff(long id, DiffOptions options, OutputStream out) throws IOException {
        Required.argument("options", options);
        Required.argument("out", out);
        local.diff(id, diffRequest(id, options), out);
    }

    @Override
    public void diffOnTerminal(long id, DiffOptions options) throws IOException {
        local.diff(id, diffRequest(id, options), null);
    }

    @Override
    public List<Task> approve(List<Long> ids, Approval approval) {
        Required.argument("ids", ids);
        Required.argument("approval", approval);
        List<Long> fixed = List.copyOf(ids);
        Map<Long, Verdicts.Work> work = new HashMap<>();
        if (approval.merges()) {
            fixed.forEach(id -> work.put(id, workToMerge(id, approval)));
        } else {
            approval.ifCommit()
                    .ifPresent(seen ->
                            fixed.forEach(id -> requireUnchanged(checked(id, Verdicts::requireApprovable), seen)));
        }
        return changed(fixed, verdicts -> verdicts.approve(fixed, approval, work));
    }

    @Override
    public Task requestChanges(long id, String reason, List<String> places) {
        return requestChanges(id, reason, places, null);
    }

    @Override
    public Task requestChanges(long id, String reason, List<String> places, @Nullable String ifCommit) {
        Required.argument("reason", reason);
        Required.argument("places", places);
        Checks.someText("reason", reason);
        if (places.size() > MOST_PLACES) {
            throw Checks.invalid("at may name at most " + MOST_PLACES + " places");
        }
        List<SourceLines> lines = places.stream().map(SourceLines::parse).toList();
        TaskRow task = checked(id, Verdicts::requireReturnable);
        if (ifCommit != null) {
            requireUnchanged(task, WorkspaceChecks.commit("if_commit", ifCommit));
        }
        StringBuilder comment = new StringBuilder(reason);
        for (SourceLines place : lines) {
            comment.append("\n\nAt ").append(place).append(isHere(task) ? local.quote(id, place) : "");
        }
        String text = Checks.text("the reason with its lines", comment.toString());
        String reviewed = isHere(task)
                ? local.keepReviewed(id, ifCommit).orElse(null)
                : recordedWorktree(id).map(WorktreeState::head).orElse(null);
        return changed(List.of(id), verdicts -> verdicts.requestChanges(id, reason, text, reviewed))
                .get(0);
    }

    @Override
    public Optional<Merge> merge(long id) {
        return engine.read(context -> {
            TaskRow task = context.task(id);
            return task.runCount == 0
                    ? Optional.<Merge>empty()
                    : row(context, id).<Merge>map(row -> new MergeView(row, task.status()));
        });
    }

    @Override
    public List<Merge> queue() {
        return queue(0, Integer.MAX_VALUE);
    }

    @Override
    public int queueLength() {
        return engine.read(context -> context.transaction.format() < 2
                ? 0
                : context.transaction.dao(MergeDao.class).countQueued());
    }

    @Override
    public List<Merge> queue(int offset, int most) {
        return engine.read(context -> {
            List<MergeRow> rows = context.transaction.format() < 2
                    ? List.of()
                    : context.transaction.dao(MergeDao.class).queuedFrom(offset, most);
            Map<Long, TaskRow> tasks = ReadContext.byId(context.tasks.readOutlines(
                    rows.stream().map(MergeRow::taskId).toList()));
            return rows.stream()
                    .<Merge>map(row -> new MergeView(
                            row, Objects.requireNonNull(tasks.get(row.taskId())).status()))
                    .toList();
        });
    }

    @Override
    public Optional<MergeRow> mergeRow(long taskId) {
        return engine.read(context -> row(context, taskId));
    }

    @Override
    public Optional<WorktreeState> recordedWorktree(long taskId) {
        return engine.read(context -> context.transaction.dao(WorktreeDao.class).latest(taskId));
    }

    @Override
    public int freshRetries(long taskId) {
        return (int) eventValues(taskId, "fresh").stream()
                .filter(Boolean.TRUE::equals)
                .count();
    }

    @Override
    public void recordWorktree(long taskId, long runId, WorktreeState state, boolean succeeded) {
        engine.write(write -> {
            WorktreeRecorder.recordWorktree(write, taskId, runId, state, succeeded);
            return true;
        });
    }

    @Override
    public void recordLanding(MergeRow merge, String onto, String landed) {
        engine.write(write -> {
            WorktreeRecorder.recordLanding(write, merge, onto, landed);
            return true;
        });
    }

    private Verdicts.Work workToMerge(long id, Approval approval) {
        TaskRow task = checked(id, Verdicts::requireApprovable);
        WorktreeState worktree = (isHere(task) ? local.state(id) : recordedWorktree(id))
                .orElseThrow(() -> new ConflictException(
                        "no_worktree",
                        "task " + id + " has no worktree, so there is nothing to merge",
                        "Approve it without --merge."));
        if (approval.ifCommit().filter(seen -> !seen.equals(worktree.head())).isPresent()) {
            throw staleCommit(id, worktree.head(), approval.ifCommit().orElseThrow());
        }
        String target = approval.into().orElse(worktree.target());
        if (target == null) {
            throw new ConflictException(
                    "no_target",
                    "task " + id + " did not start from one local branch",
                    "Name the branch to merge into with --into.");
        }
        if (target.equals(worktree.branch())) {
            throw Checks.invalid("task " + id + " cannot be merged into its own branch, " + target);
        }
        if (worktree.head().equals(worktree.base()) && !worktree.uncommitted().isEmpty()) {
            throw new ConflictException(
                    "uncommitted",
                    "task " + id + " has only uncommitted changes, so a merge would land none of its work",
                    "Commit them in " + worktree.path() + ", or give the task --commit and request changes.");
        }
        if (isHere(task)) {
            local.requireBranch(worktree, target);
        }
        return new Verdicts.Work(task.version, worktree, target);
    }

    private void requireUnchanged(TaskRow task, String seen) {
        Optional<String> head =
                (isHere(task) ? local.state(task.id) : recordedWorktree(task.id)).map(WorktreeState::head);
        if (head.isEmpty()) {
            throw new ConflictException(
                    "no_worktree", "task " + task.id + " has no worktree, so it has no commit", null);
        }
        if (!head.get().equals(seen)
                && !(isHere(task) && revision(task.id).snapshot().equals(seen))) {
            throw staleCommit(task.id, head.get(), seen);
        }
    }

    private static ConflictException staleCommit(long id, String head, String seen) {
        return new ConflictException(
                "stale_commit",
                "the work of task " + id + " is not " + seen + ": its last commit is " + head,
                "Read its diff again, and repeat the verdict if it still holds.");
    }

    private WorktreeDiff.Request diffRequest(long id, DiffOptions options) {
        requireHere(id);
        return new WorktreeDiff.Request(
                options.stat(),
                options.sinceReview() ? lastReviewed(id).orElse(null) : null,
                options.commit().orElse(null),
                mergeRow(id).orElse(null));
    }

    private Optional<String> lastReviewed(long id) {
        return eventValues(id, Verdicts.REVIEWED).stream().map(Object::toString).reduce((earlier, later) -> later);
    }

    private void requireHere(long id) {
        if (!isHere(engine.read(context -> context.task(id)))) {
            throw new ConflictException(
                    "other_host",
                    "the worktree of task " + id + " is on another host",
                    "Ask there: `kanban show " + id + "` names the host of each run.");
        }
    }

    private List<Object> eventValues(long id, String field) {
        return engine.read(context -> new EventReader(context.transaction).dataWithField(id, field)).stream()
                .flatMap(data -> Stream.ofNullable(data.get(field)))
                .toList();
    }

    /** Reads the task and checks it, so that a task in the wrong state gets that error and not one from git. */
    private TaskRow checked(long id, BiConsumer<ReadContext, TaskRow> check) {
        return engine.read(context -> {
            TaskRow task = context.task(id);
            check.accept(context, task);
            return task;
        });
    }

    private boolean isHere(TaskRow task) {
        BoardLocation board = engine.store().boardLocation();
        return !board.spansHosts() || task.workspaceHost == null || task.workspaceHost.equals(board.hostId());
    }

    private static Optional<MergeRow> row(ReadContext context, long id) {
        return context.transaction.format() < 2
                ? Optional.empty()
                : context.transaction.dao(MergeDao.class).find(id);
    }

    private List<Task> changed(List<Long> ids, Consumer<Verdicts> useCase) {
        return engine.write(write -> {
            useCase.accept(new Verdicts(write));
            write.flush();
            return write.views(ReadContext.inOrder(ids, write.tasks.read(ids)));
        });
    }
}

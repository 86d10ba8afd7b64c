package io.kanban.internal.engine.context;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A task as callers see it. It wraps the row without copying it, so the row must not be changed afterwards. */
public class TaskView implements Task {
    private final TaskRow row;
    private final Definition own;
    private final LaneRow lane;
    private final List<Edge> parents;
    private final long readAt;

    TaskView(TaskRow row, LaneRow lane, List<Edge> parents, long readAt) {
        this.row = row;
        this.own = row.definition;
        this.lane = lane;
        this.parents = parents;
        this.readAt = readAt;
    }

    TaskView(TaskView other) {
        this(other.row, other.lane, other.parents, other.readAt);
    }

    public static Optional<Instant> instant(@Nullable Long millis) {
        return millis == null ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }

    static Optional<Duration> duration(@Nullable Long millis) {
        return millis == null ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
    }

    @Override
    public long id() {
        return row.id;
    }

    @Override
    public Optional<String> key() {
        return Optional.ofNullable(own.key);
    }

    @Override
    public String title() {
        return own.title;
    }

    @Override
    public Optional<String> body() {
        return Optional.ofNullable(own.body);
    }

    @Override
    public String lane() {
        return own.lane;
    }

    @Override
    public TaskStatus status() {
        return row.statusAt(readAt);
    }

    @Override
    public int priority() {
        return own.priority;
    }

    @Override
    public List<String> labels() {
        return own.labels;
    }

    @Override
    public Optional<String> type() {
        return Optional.ofNullable(own.type);
    }

    @Override
    public Optional<String> batch() {
        return Optional.ofNullable(own.batch);
    }

    @Override
    public List<String> command() {
        return own.command;
    }

    @Override
    public Optional<String> cwd() {
        return Optional.ofNullable(own.cwd);
    }

    @Override
    public Optional<String> directory() {
        return EffectiveSettings.command(own, lane).isEmpty()
                ? cwd()
                : Optional.of(EffectiveSettings.directory(own, lane));
    }

    @Override
    public Optional<String> payload() {
        return Optional.ofNullable(own.payload);
    }

    @Override
    public Optional<String> result() {
        return Optional.ofNullable(row.result);
    }

    @Override
    public List<Long> after() {
        return parents(true);
    }

    @Override
    public List<Long> afterAny() {
        return parents(false);
    }

    @Override
    public OptionalLong spawner() {
        Long spawner = row.flow.spawnerId();
        return spawner == null ? OptionalLong.empty() : OptionalLong.of(spawner);
    }

    @Override
    public boolean suspended() {
        return row.flow.has(FlowState.SUSPENDED) && status() == TaskStatus.TODO;
    }

    @Override
    public int attempts() {
        return row.attempts;
    }

    @Override
    public int maxAttempts() {
        return EffectiveSettings.maxAttempts(own, lane);
    }

    @Override
    public Duration backoff() {
        return Duration.ofMillis(EffectiveSettings.backoffMillis(own, lane));
    }

    @Override
    public Optional<Duration> timeout() {
        return duration(EffectiveSettings.timeoutMillis(own, lane));
    }

    @Override
    public Optional<Instant> notBefore() {
        return instant(own.notBefore);
    }

    @Override
    public Map<String, String> env() {
        return EffectiveSettings.env(own, lane);
    }

    @Override
    public List<String> resources() {
        return own.resources;
    }

    @Override
    public boolean review() {
        return EffectiveSettings.review(own, lane);
    }

    @Override
    public Optional<String> verify() {
        return Optional.ofNullable(EffectiveSettings.verify(own, lane));
    }

    @Override
    public Optional<String> workspace() {
        return Optional.ofNullable(EffectiveSettings.workspace(own, lane));
    }

    @Override
    public Optional<String> setup() {
        return Optional.ofNullable(EffectiveSettings.setup(own, lane));
    }

    @Override
    public List<String> copy() {
        return EffectiveSettings.copy(own, lane);
    }

    @Override
    public boolean commit() {
        return EffectiveSettings.commit(own, lane);
    }

    @Override
    public Optional<String> lastError() {
        return Optional.ofNullable(row.lastError);
    }

    @Override
    public boolean archived() {
        return row.archived;
    }

    @Override
    public long version() {
        return row.version;
    }

    @Override
    public Instant createdAt() {
        return Instant.ofEpochMilli(row.createdAt);
    }

    @Override
    public Instant updatedAt() {
        return Instant.ofEpochMilli(row.updatedAt);
    }

    @Override
    public Optional<Instant> finishedAt() {
        return instant(row.finishedAt);
    }

    @Override
    public NewTask definition() {
        Definition copy = own.copy();
        copy.triage = row.status() == TaskStatus.TRIAGE;
        copy.parents.clear();
        copy.priorityNamed = true;
        copy.keyScope = null;
        copy.asSpawned = null;
        parents.forEach(edge -> copy.parents.put(Long.toString(edge.parent()), edge.mustSucceed()));
        return copy.toNewTask();
    }

    @Override
    public String toString() {
        return "task " + row.id + " (" + status() + ")";
    }

    private List<Long> parents(boolean mustSucceed) {
        List<Long> ids = new ArrayList<>();
        for (Edge edge : parents) {
            if (edge.mustSucceed() == mustSucceed) {
                ids.add(edge.parent());
            }
        }
        return Collections.unmodifiableList(ids);
    }

    public static final class Created extends TaskView implements CreatedTask {
        private final boolean created;
        private final boolean differs;

        public Created(TaskView task, boolean created, boolean differs) {
            super(task);
            this.created = created;
            this.differs = differs;
        }

        @Override
        public boolean created() {
            return created;
        }

        @Override
        public boolean differs() {
            return differs;
        }
    }
}

package io.kanban;

import io.kanban.internal.model.NameSet;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which tasks to read. A task must pass every filter and have every label. Where several ids, statuses, lanes or types
 * are given, it must match one of them.
 */
public final class TaskQuery {
    private final Builder filters;

    private TaskQuery(Builder filters) {
        this.filters = filters;
    }

    /** Every task that is not archived. */
    public static TaskQuery all() {
        return builder().build();
    }

    /** Starts a query. */
    public static Builder builder() {
        return new Builder();
    }

    /** A builder that holds this query. */
    public Builder toBuilder() {
        return filters.copy();
    }

    /** The ids to match, if the query is limited to some. */
    public Optional<List<Long>> ids() {
        return filters.byId ? Optional.of(List.copyOf(filters.ids)) : Optional.empty();
    }

    /** The statuses to match; empty means all. */
    public Set<TaskStatus> statuses() {
        return Collections.unmodifiableSet(filters.statuses);
    }

    /** The lanes to match; empty means all. */
    public List<String> lanes() {
        return filters.lanes.toList();
    }

    /** The types to match; empty means all, and tasks without one. */
    public List<String> types() {
        return filters.types.toList();
    }

    /** The batch to match. */
    public Optional<String> batch() {
        return Optional.ofNullable(filters.batch);
    }

    /** The labels that a task must all have. */
    public List<String> labels() {
        return filters.labels.toList();
    }

    /** Whether archived tasks match too. */
    public boolean includesArchived() {
        return filters.includeArchived;
    }

    /** Whether the highest id comes first. */
    public boolean isNewestFirst() {
        return filters.newestFirst;
    }

    /** The id after which the list starts, in its order; 0 for the beginning. */
    public long startAfter() {
        return filters.startAfter;
    }

    /** The most tasks to list. */
    public long limit() {
        return filters.limit;
    }

    /** Builds a {@link TaskQuery}. */
    public static final class Builder {
        private final Set<Long> ids = new LinkedHashSet<>();
        private final Set<TaskStatus> statuses = EnumSet.noneOf(TaskStatus.class);
        private final NameSet lanes = new NameSet("a filter", "lane", 10_000, List.of());
        private final NameSet types = new NameSet("a filter", "type", 1_000, List.of());
        // Each label is a term of one SQL expression, which SQLite limits to 1,000.
        private final NameSet labels = new NameSet("a filter", "label", 500, List.of());
        private @Nullable String batch;
        private boolean byId;
        private boolean includeArchived;
        private boolean newestFirst;
        private long startAfter;
        private long limit = Long.MAX_VALUE;

        private Builder() {}

        /** Adds ids to match. Given only empty collections, the query matches nothing. */
        public Builder ids(Collection<Long> ids) {
            Required.argument("ids", ids);
            this.ids.addAll(ids);
            byId = true;
            return this;
        }

        /** Adds a status to match. */
        public Builder status(TaskStatus status) {
            Required.argument("status", status);
            statuses.add(status);
            return this;
        }

        /** Adds a lane to match. */
        public Builder lane(String lane) {
            Required.argument("lane", lane);
            lanes.add(lane);
            return this;
        }

        /** Adds a type to match. */
        public Builder type(String type) {
            Required.argument("type", type);
            types.add(type);
            return this;
        }

        /** The batch to match; null for any. */
        public Builder batch(@Nullable String batch) {
            this.batch = batch == null ? null : Checks.name("batch", batch);
            return this;
        }

        /** Adds a label that a task must have. */
        public Builder label(String label) {
            Required.argument("label", label);
            labels.add(label);
            return this;
        }

        /** Whether archived tasks match too. */
        public Builder includeArchived(boolean include) {
            includeArchived = include;
            return this;
        }

        /** Whether to list the highest id first. */
        public Builder newestFirst(boolean newestFirst) {
            this.newestFirst = newestFirst;
            return this;
        }

        /** Continues a list after the task with this id. */
        public Builder startAfter(long id) {
            startAfter = Checks.atLeast("the id to start after", id, 0);
            return this;
        }

        /** The most tasks to list. */
        public Builder limit(long limit) {
            this.limit = Checks.atLeast("limit", limit, 0);
            return this;
        }

        /** The query. */
        public TaskQuery build() {
            return new TaskQuery(copy());
        }

        private Builder copy() {
            Builder copy = new Builder().batch(batch).startAfter(startAfter).limit(limit);
            copy.byId = byId;
            copy.ids.addAll(ids);
            copy.statuses.addAll(statuses);
            lanes.toList().forEach(copy::lane);
            types.toList().forEach(copy::type);
            labels.toList().forEach(copy::label);
            return copy.includeArchived(includeArchived).newestFirst(newestFirst);
        }
    }
}

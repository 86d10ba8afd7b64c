package io.kanban;

import io.kanban.internal.model.NameSet;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Which tasks to claim, and on what terms. */
public final class ClaimRequest {
    private final List<String> lanes;
    private final List<String> types;
    private final Duration maxWait;
    private final @Nullable Duration lease;
    private final @Nullable String worker;
    private final @Nullable Long pid;

    private ClaimRequest(Builder builder) {
        lanes = builder.lanes.toList();
        types = builder.types.toList();
        maxWait = builder.maxWait;
        lease = builder.lease;
        worker = builder.worker;
        pid = builder.pid;
    }

    /** From any lane, without waiting. */
    public static ClaimRequest any() {
        return builder().build();
    }

    /** Starts a request. */
    public static Builder builder() {
        return new Builder();
    }

    /** The lanes to take from; empty means all. */
    public List<String> lanes() {
        return lanes;
    }

    /** The types to take; empty means only tasks that have no type. */
    public List<String> types() {
        return types;
    }

    /** How long to wait for a task. */
    public Duration maxWait() {
        return maxWait;
    }

    /** The length of the lease. */
    public Optional<Duration> lease() {
        return Optional.ofNullable(lease);
    }

    /** The name to record on the run. */
    public Optional<String> worker() {
        return Optional.ofNullable(worker);
    }

    /** A process to watch: if it dies, the task is freed without waiting for the lease. */
    public OptionalLong pid() {
        return pid == null ? OptionalLong.empty() : OptionalLong.of(pid);
    }

    /** Builds a {@link ClaimRequest}. */
    public static final class Builder {
        private final NameSet lanes = new NameSet("a claim", "lane", 10_000, List.of());
        private final NameSet types = new NameSet("a claim", "type", 1_000, List.of());
        private Duration maxWait = Duration.ZERO;
        private @Nullable Duration lease;
        private @Nullable String worker;
        private @Nullable Long pid;

        private Builder() {}

        /** Adds a lane to take from. With none, every lane is used. */
        public Builder lane(String lane) {
            Required.argument("lane", lane);
            lanes.add(lane);
            return this;
        }

        /** Adds a type to take, up to 1,000. With none, only tasks that have no type are taken. */
        public Builder type(String type) {
            Required.argument("type", type);
            types.add(type);
            return this;
        }

        /** Waits this long for a task. An interrupt ends the wait early, and the thread stays interrupted. */
        public Builder maxWait(Duration maxWait) {
            Required.argument("maxWait", maxWait);
            this.maxWait = Checks.notNegative("wait", maxWait);
            return this;
        }

        /** The length of the lease; by default the lane's, else 15 minutes. */
        public Builder lease(Duration lease) {
            Required.argument("lease", lease);
            this.lease = Checks.positive("lease", lease);
            return this;
        }

        /** The name to record on the run; by default the board's actor. */
        public Builder worker(String worker) {
            Required.argument("worker", worker);
            this.worker = Checks.name("worker", worker);
            return this;
        }

        /** A live process on this machine whose death frees the task before the lease ends. */
        public Builder pid(long pid) {
            this.pid = Checks.atLeast("pid", pid, 1);
            return this;
        }

        /** The request. */
        public ClaimRequest build() {
            return new ClaimRequest(this);
        }
    }
}

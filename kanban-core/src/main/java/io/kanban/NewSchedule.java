package io.kanban;

import io.kanban.internal.cron.Cron;
import io.kanban.internal.cron.Interval;
import io.kanban.internal.model.ScheduleDefinition;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The definition of a schedule: when it fires, and the task that each firing creates. A builder checks each value as it
 * is given, and throws {@link InvalidInputException}.
 *
 * <pre>{@code
 * board.schedules().set("report", NewSchedule.cron("0 2 * * *")
 *         .zone(ZoneId.of("Europe/Berlin"))
 *         .task(NewTask.titled("Send the report").lane("reports").build())
 *         .build());
 * }</pre>
 */
public final class NewSchedule {
    private final Builder values;
    private final NewTask task;

    private NewSchedule(Builder values, NewTask task) {
        this.values = values;
        this.task = task;
    }

    /** Starts a schedule that follows five cron fields, or {@code @daily} and its kin, by the rules of Vixie cron. */
    public static Builder cron(String expression) {
        Required.argument("expression", expression);
        Cron.checked(expression, ZoneId.of("UTC"));
        return new Builder(expression.strip(), null);
    }

    /** Starts a schedule that fires at each multiple of this many whole seconds, counted from 1970-01-01T00:00Z. */
    public static Builder every(Duration period) {
        Required.argument("period", period);
        Interval.of(period);
        return new Builder(null, period);
    }

    /** The cron expression, unless it has a {@link #period}. */
    public Optional<String> expression() {
        return Optional.ofNullable(values.expression);
    }

    /** The time between two firings, unless it has an {@link #expression}. */
    public Optional<Duration> period() {
        return Optional.ofNullable(values.period);
    }

    /** See {@link Builder#zone}. */
    public ZoneId zone() {
        return values.zone;
    }

    /** See {@link Builder#missed}. */
    public String missed() {
        return values.missed;
    }

    /** See {@link Builder#overlap}. */
    public String overlap() {
        return values.overlap;
    }

    /** See {@link Builder#keep}. */
    public OptionalInt keep() {
        return values.keep == null ? OptionalInt.empty() : OptionalInt.of(values.keep);
    }

    /** See {@link Builder#file}. */
    public Optional<Path> file() {
        return Optional.ofNullable(values.file);
    }

    /** What each firing creates. With a {@link #file}, it is the task that loads the file. */
    public NewTask task() {
        return task;
    }

    /** A builder that holds this definition. */
    public Builder toBuilder() {
        return values.copy();
    }

    /** Builds a {@link NewSchedule}. */
    public static final class Builder {
        private final @Nullable String expression;
        private final @Nullable Duration period;
        private ZoneId zone = ZoneId.systemDefault();
        private String missed = "latest";
        private String overlap = "skip";
        private @Nullable Integer keep;
        private @Nullable Path file;
        private @Nullable NewTask task;

        private Builder(@Nullable String expression, @Nullable Duration period) {
            this.expression = expression;
            this.period = period;
        }

        /** The zone of the expression and of {@code KANBAN_SCHEDULED_DATE}; by default this JVM's. */
        public Builder zone(ZoneId zone) {
            Required.argument("zone", zone);
            this.zone = zone;
            return this;
        }

        /**
         * What becomes of the instants that passed while nothing was running: {@code latest}, the default, fires the
         * last of them, {@code all} queues every one, and {@code skip} fires none.
         */
        public Builder missed(String policy) {
            missed = oneOf("missed", policy, List.of("latest", "all", "skip"));
            return this;
        }

        /**
         * What a firing does while the one before it is unfinished: {@code skip}, the default, {@code queue} or
         * {@code allow}.
         */
        public Builder overlap(String policy) {
            overlap = oneOf("overlap", policy, List.of("skip", "queue", "allow"));
            return this;
        }

        /** Removes the batches that succeeded, once this many later firings have started. Null, the default, keeps all. */
        public Builder keep(@Nullable Integer firings) {
            keep = firings == null ? null : (int) Checks.atLeast("keep", firings, 1);
            return this;
        }

        /**
         * The task that each firing creates. It cannot have a batch, a start time or parents. Each copy has the
         * variables {@code KANBAN_SCHEDULED_AT} and {@code KANBAN_SCHEDULED_DATE} in its {@link Task#env}.
         */
        public Builder task(NewTask task) {
            Required.argument("task", task);
            this.task = task;
            return this;
        }

        /**
         * A pipeline file to run in place of one task. Each firing is then a task that loads the file into its batch,
         * which takes a dispatcher that has the {@code kanban} command. The file is not read here. A {@link #task}, if
         * one is given, supplies the variables, the directory, and the lane in which the file is loaded.
         */
        public Builder file(@Nullable Path pipeline) {
            file = pipeline == null ? null : pipeline.toAbsolutePath();
            return this;
        }

        /** The definition. */
        public NewSchedule build() {
            if (expression != null) {
                Cron.checked(expression, zone);
            }
            return new NewSchedule(copy(), ScheduleDefinition.task(task, file));
        }

        private Builder copy() {
            Builder copy = new Builder(expression, period);
            copy.zone = zone;
            copy.missed = missed;
            copy.overlap = overlap;
            copy.keep = keep;
            copy.file = file;
            copy.task = task;
            return copy;
        }

        private static String oneOf(String field, String policy, List<String> known) {
            Required.argument("policy", policy);
            if (!known.contains(policy)) {
                throw Checks.invalid(field + " must be one of " + String.join(", ", known) + ", not '"
                        + Checks.storable(policy, 40) + "'");
            }
            return policy;
        }
    }
}

package io.kanban.internal.worker;

import io.kanban.internal.model.ClaimReport;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The user's code for one job, adapted to this package's types. Only {@link #handle} may throw. */
public interface JobCall {
    void started();

    ClaimReport handle() throws Exception;

    void ended(ClaimReport report, @Nullable Throwable thrown, Duration duration);

    @FunctionalInterface
    interface Factory {
        JobCall create(Job job, JobHost host);
    }
}

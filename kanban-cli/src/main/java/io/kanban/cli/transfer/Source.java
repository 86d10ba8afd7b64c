package io.kanban.cli.transfer;

import io.kanban.internal.spi.ImportRow;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An input that gives the same rows at each pass, whatever happens to the original. */
interface Source extends AutoCloseable {
    /** One pass over the rows. */
    interface Pass {
        /** The next row, or null after the last. */
        @Nullable
        ImportRow next();
    }

    /** Starts a pass, whose delays count from {@code now}. It tells {@code notices} what it guesses, skips or changes. */
    Pass start(Instant now, Consumer<String> notices) throws IOException;

    /** Called when a pass met bytes that are not text: changes to a likelier encoding, or throws the error to report. */
    default void reconsiderEncoding() throws IOException {
        throw Problems.invalid("the file holds bytes that are not text", null);
    }

    @Override
    void close() throws IOException;
}

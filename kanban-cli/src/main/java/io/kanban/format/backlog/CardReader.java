package io.kanban.format.backlog;

import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over the cards of a file. */
public interface CardReader {
    /** The next card, or null after the last. */
    @Nullable
    Card next();

    /** A card with the columns that the file declares, and no values. It has none unless the file has a header. */
    default Card header() {
        return new Card("the header");
    }

    /** Starts passes, each of which gives the same cards. */
    interface Opener {
        CardReader open(Consumer<String> notices) throws IOException;
    }
}

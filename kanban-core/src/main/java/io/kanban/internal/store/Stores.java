package io.kanban.internal.store;

/** Picks the back end for an address. A back end's classes load only when it is chosen. */
public final class Stores {
    private Stores() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Store open(OpenSettings settings) {
        throw new UnsupportedOperationException("no back end yet for " + settings);
    }
}

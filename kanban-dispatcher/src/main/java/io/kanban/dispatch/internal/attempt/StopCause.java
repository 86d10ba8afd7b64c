package io.kanban.dispatch.internal.attempt;

import java.util.Arrays;
import java.util.Locale;

/** Why a dispatcher ends an attempt. The lower-case name goes into the run file. */
public enum StopCause {
    TIMEOUT("it outlived its timeout"),
    CANCEL("its task was cancelled"),
    OVERRULED("an operator overruled it"),
    SUSPENDED("its task is suspended"),
    SHUTDOWN("the dispatcher was told to end its workers"),
    LEASE("its lease could not be renewed"),
    FORGOTTEN("the board no longer counts it as running"),
    REMOVED("the dispatcher's directory is gone");

    private final String reason;

    StopCause(String reason) {
        this.reason = reason;
    }

    /** An unknown word, which a later release may have written, is read as {@link #SHUTDOWN}. */
    static StopCause parse(String word) {
        return Arrays.stream(values())
                .filter(cause -> cause.word().equals(word))
                .findFirst()
                .orElse(SHUTDOWN);
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String reason() {
        return reason;
    }
}

package io.kanban.internal.store.postgres;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** PgBouncer gives all of its errors one SQLSTATE, that of a broken protocol, so only their words tell them apart. */
final class PoolerErrors {
    static final String STATE = "08P01";
    static final String STATEMENT_POOLING = "0A000";

    /** The first that matches counts. Some are the server's own words, which PgBouncer passes on. */
    private static final List<Map.Entry<Pattern, String>> STATES = List.of(
            entry("(password|SASL|PAM) authentication failed|empty password", "28P01"),
            entry("no such database|database \".*\" does not exist", "3D000"),
            entry("no more connections allowed|too many (clients|connections)|connection slots", "53300"),
            entry(
                    "authentication failed|no such user|login rejected|SSL required|pg_hba.conf|wrong password type"
                            + "|role \".*\" (does not exist|is not permitted)|permission denied",
                    "28000"),
            entry("unsupported startup parameter|invalid server parameter", "22023"),
            entry("statement pooling mode", STATEMENT_POOLING));

    private PoolerErrors() {}

    /** The state that the server gives for the same cause. Any other error stays a lost connection. */
    static String stateOf(String message) {
        return STATES.stream()
                .filter(known -> known.getKey().matcher(message).find())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(STATE);
    }

    private static Map.Entry<Pattern, String> entry(String words, String state) {
        return Map.entry(Pattern.compile(words), state);
    }
}

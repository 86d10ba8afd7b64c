package io.kanban;

/** The ways in which the pause between attempts can grow, for {@link LaneSettings#backoffPolicy}. */
public final class BackoffPolicies {
    /** The pause doubles, and is up to a quarter longer by chance. This is the default. */
    public static final String EXPONENTIAL = "exponential";

    /** Each pause is longer than the last by the first, and up to a quarter longer by chance. */
    public static final String LINEAR = "linear";

    /** Every pause is exactly the first. */
    public static final String FIXED = "fixed";

    private BackoffPolicies() {}
}

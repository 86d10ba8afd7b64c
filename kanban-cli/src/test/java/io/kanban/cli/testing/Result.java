package io.kanban.cli.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;

/** How a command ended. */
public record Result(int exit, String out, String err) {
    /** Asserts the exit code. */
    public Result exits(int expected) {
        assertEquals(expected, exit, this::toString);
        return this;
    }

    public Result ok() {
        return exits(0);
    }

    /** Asserts an error: the exit code, nothing on stdout, and these words on stderr. */
    public Result fails(int expected, String... words) {
        assertEquals("", exits(expected).out, this::toString);
        return says(words);
    }

    /** Asserts that stdout holds each of these. */
    public Result prints(String... words) {
        for (String word : words) {
            assertTrue(out.contains(word), () -> "no '" + word + "' on stdout: " + this);
        }
        return this;
    }

    /** Asserts that stderr holds each of these. */
    public Result says(String... words) {
        for (String word : words) {
            assertTrue(err.contains(word), () -> "no '" + word + "' on stderr: " + this);
        }
        return this;
    }

    public List<String> lines() {
        return out.lines().toList();
    }

    /** The id that a successful command printed. */
    public long id() {
        return Long.parseLong(ok().out.strip());
    }

    /** Stdout as one JSON value. */
    public Tree json() {
        return Tree.parse(out);
    }
}

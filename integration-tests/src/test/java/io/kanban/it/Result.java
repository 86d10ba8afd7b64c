package io.kanban.it;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** How a process ended, and what it printed. */
public record Result(String command, int exit, String out, String err) {
    /** Fails, showing the output, unless the process ended with this exit code. */
    public Result expect(int expected) {
        assertEquals(expected, exit, this::toString);
        return this;
    }

    /** Stdout without the white space around it. */
    public String text() {
        return out.strip();
    }

    public List<String> lines() {
        return out.lines().toList();
    }

    public Json json() {
        return Json.parse(out);
    }

    public List<Json> jsonLines() {
        return out.lines().map(Json::parse).toList();
    }

    @Override
    public String toString() {
        return command + "\nexit " + exit + "\nstdout:\n" + out + "\nstderr:\n" + err;
    }
}

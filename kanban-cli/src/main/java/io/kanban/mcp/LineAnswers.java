package io.kanban.mcp;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Collects the answers to one line of input, which may be a batch of messages, and sends them together once all are
 * there.
 */
final class LineAnswers {
    private final boolean batch;
    private final Consumer<String> out;
    private final List<String> answers = new ArrayList<>();
    private int left;

    LineAnswers(int messages, boolean batch, Consumer<String> out) {
        this.left = messages;
        this.batch = batch;
        this.out = out;
    }

    /** @param answer null for a message that gets none: a notification, or a call that was cancelled */
    synchronized void add(@Nullable String answer) {
        if (answer != null) {
            answers.add(answer);
        }
        if (--left == 0 && !answers.isEmpty()) {
            out.accept(batch ? "[" + String.join(",", answers) + "]" : answers.get(0));
        }
    }
}

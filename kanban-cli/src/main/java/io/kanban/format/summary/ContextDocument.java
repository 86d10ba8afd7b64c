package io.kanban.format.summary;

import io.kanban.Attachment;
import io.kanban.Board;
import io.kanban.Comment;
import io.kanban.InvalidInputException;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskFlow;
import io.kanban.TaskStatus;
import io.kanban.format.json.Json;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Renders a {@link TaskBrief} within a given size. To make it fit, the longest texts are cut first, and then the oldest
 * entries are left out. Both kinds of cut are marked.
 */
public final class ContextDocument {
    public static final int DEFAULT_BYTES = 65_536;

    /** Entries are left out rather than cut below this. */
    private static final int USEFUL_CHARS = 200;

    /** No entry takes less, so more parents than this allows need not be read. */
    private static final int LEAST_ENTRY_BYTES = 20;

    /** Holds no more of a result than could be shown, with the length that it had. */
    record Parent(
            long id,
            Optional<String> key,
            String title,
            TaskStatus status,
            Optional<String> result,
            int resultLength) {}

    /** The brief's contents, with no more parents than could be shown. */
    record Facts(
            Task task,
            int parentCount,
            List<Parent> parents,
            List<Run> runs,
            Optional<String> logTail,
            List<Comment> comments,
            List<Attachment> attachments,
            List<Comment> changeRequests,
            List<Comment> answers,
            TaskFlow flow,
            List<Parent> subtasks,
            List<Signal> signals) {
        String kindOf(Comment comment) {
            return changeRequests.contains(comment)
                    ? "changes_requested"
                    : answers.contains(comment) ? "answer" : "comment";
        }

        int subtaskCount() {
            return (int)
                    flow.subtasks().values().stream().mapToLong(Long::longValue).sum();
        }
    }

    /** Holds no more of a payload than could be shown, with the length that it had. */
    record Signal(String name, String sender, Optional<String> payload, int payloadLength) {}

    private final Facts facts;
    private final int maxBytes;
    private boolean cut;

    private ContextDocument(Facts facts, int maxBytes) {
        this.facts = facts;
        this.maxBytes = maxBytes;
    }

    public static ContextDocument of(Board board, long id, int maxBytes) {
        TaskBrief brief = board.tasks().context(id);
        return new ContextDocument(
                new Facts(
                        brief.task(),
                        brief.parentCount(),
                        relatives(brief::parents, brief.parentCount(), maxBytes),
                        brief.earlierRuns(),
                        brief.logTail(),
                        brief.comments(),
                        brief.attachments(),
                        brief.changeRequests(),
                        brief.answers(),
                        brief.flow(),
                        relatives(
                                brief::subtasks,
                                brief.flow().subtasks().values().stream()
                                        .mapToLong(Long::longValue)
                                        .sum(),
                                maxBytes),
                        signals(brief.flow().signals(), maxBytes)),
                maxBytes);
    }

    /** Markdown with control characters escaped. Throws {@link InvalidInputException} if not even its frame fits. */
    public String markdown() {
        return fitted(budget -> new ContextMarkdown(facts, budget).render());
    }

    /** One JSON object and a line feed. Throws {@link InvalidInputException} if not even its frame fits. */
    public String json() {
        return fitted(budget -> Json.text(new ContextJson(facts, budget)::write) + "\n");
    }

    /** Whether the last rendering shortened or left out anything. */
    public boolean wasCut() {
        return cut;
    }

    private String fitted(Function<SizeBudget, String> render) {
        int longestList = IntStream.of(
                        facts.parents().size(),
                        facts.subtasks().size(),
                        facts.flow().steps().size(),
                        facts.flow().waits().size(),
                        facts.signals().size(),
                        facts.runs().size(),
                        facts.comments().size(),
                        facts.attachments().size())
                .max()
                .orElse(0);
        int allChars = Math.min(maxBytes, Checks.MAX_TEXT_BYTES);
        SizeBudget everything = new SizeBudget(longestList, allChars);
        String whole = render.apply(everything);
        cut = everything.hasCut() || size(whole) > maxBytes;
        if (size(whole) <= maxBytes) {
            return whole;
        }
        int entries =
                largest(longestList, count -> size(render.apply(new SizeBudget(count, USEFUL_CHARS))) <= maxBytes);
        int chars = largest(allChars, count -> size(render.apply(new SizeBudget(entries, count))) <= maxBytes);
        String text = render.apply(new SizeBudget(entries, chars));
        if (size(text) > maxBytes) {
            throw Checks.invalid("the context of task " + facts.task().id() + " needs at least " + size(text)
                    + " bytes, and only " + maxBytes + " are allowed");
        }
        return text;
    }

    /** The largest number up to {@code most} that was seen to fit, by bisection; else 0. */
    private static int largest(int most, IntPredicate fits) {
        int low = 0;
        int high = most;
        while (low < high) {
            int middle = low + (high - low + 1) / 2;
            if (fits.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private static int size(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }

    private static List<Parent> relatives(IntFunction<Stream<Task>> last, long count, int maxBytes) {
        int wanted = (int) Math.min(count, maxBytes / LEAST_ENTRY_BYTES);
        int kept = charsToKeep(wanted, maxBytes);
        return last.apply(wanted)
                .map(parent -> new Parent(
                        parent.id(),
                        parent.key(),
                        parent.title(),
                        parent.status(),
                        parent.result().map(result -> SizeBudget.head(result, kept)),
                        parent.result().map(String::length).orElse(0)))
                .toList();
    }

    private static List<Signal> signals(List<TaskFlow.Signal> all, int maxBytes) {
        int wanted = Math.min(all.size(), maxBytes / LEAST_ENTRY_BYTES);
        int kept = charsToKeep(wanted, maxBytes);
        return all.subList(all.size() - wanted, all.size()).stream()
                .map(signal -> {
                    Optional<String> payload = signal.payload();
                    return new Signal(
                            signal.name(),
                            signal.sender(),
                            payload.map(text -> SizeBudget.head(text, kept)),
                            payload.map(String::length).orElse(0));
                })
                .toList();
    }

    /** 10,000 texts of 1 MiB each must not be held to print a few pages. */
    private static int charsToKeep(int texts, int maxBytes) {
        return (int) Math.max(USEFUL_CHARS, Math.min(maxBytes, 64L * maxBytes / Math.max(1, texts)));
    }
}

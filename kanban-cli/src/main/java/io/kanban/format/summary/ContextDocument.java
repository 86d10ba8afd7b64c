package io.kanban.format.summary;

import io.kanban.Attachment;
import io.kanban.Board;
import io.kanban.Comment;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.json.Json;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a worker needs to know about its task, within a size: the task, its parents' results, earlier attempts,
 * comments and attachments. The longest texts are cut first, then the oldest entries left out, and both are marked.
 */
public final class ContextDocument {
    public static final int DEFAULT_BYTES = 65_536;

    /** Entries are left out rather than cut below this. */
    private static final int USEFUL_CHARS = 200;

    /** No entry takes less, so more parents than this allows need not be read. */
    private static final int LEAST_ENTRY_BYTES = 20;

    private static final int LOG_LINES = 40;
    private static final int LOG_BYTES = 8_192;
    private static final int IDS_A_QUERY = 100;

    /** Holds no more of a result than could be shown, with the length that it had. */
    record Parent(
            long id,
            Optional<String> key,
            String title,
            TaskStatus status,
            Optional<String> result,
            int resultLength) {}

    /** {@code runs} have ended; {@code logTail} is the last one's, unless it completed. */
    record Facts(
            Task task,
            int parentCount,
            List<Parent> parents,
            List<Run> runs,
            Optional<String> logTail,
            List<Comment> comments,
            List<Attachment> attachments) {}

    private final Facts facts;
    private final int maxBytes;
    private boolean cut;

    private ContextDocument(Facts facts, int maxBytes) {
        this.facts = facts;
        this.maxBytes = maxBytes;
    }

    public static ContextDocument of(Board board, long id, int maxBytes) {
        Tasks tasks = board.tasks();
        Task task = tasks.get(id);
        List<Long> parentIds = Stream.concat(task.after().stream(), task.afterAny().stream())
                .sorted()
                .toList();
        List<Run> runs =
                tasks.runs(id).stream().filter(run -> run.outcome().isPresent()).toList();
        Optional<String> logTail = runs.stream()
                .reduce((earlier, later) -> later)
                .filter(run -> !run.outcome().equals(Optional.of("completed")))
                .flatMap(run -> RunLog.of(board, run).tail(LOG_LINES, LOG_BYTES));
        List<Parent> parents = parents(tasks, parentIds, maxBytes);
        return new ContextDocument(
                new Facts(task, parentIds.size(), parents, runs, logTail, tasks.comments(id), tasks.attachments(id)),
                maxBytes);
    }

    /** Markdown with control characters escaped. Throws {@link InvalidInputException} if not even its frame fits. */
    public String markdown() {
        return fitted(allowance -> new ContextMarkdown(facts, allowance).render());
    }

    /** One JSON object and a line feed. Throws {@link InvalidInputException} if not even its frame fits. */
    public String json() {
        return fitted(allowance -> Json.text(new ContextJson(facts, allowance)::write) + "\n");
    }

    /** Whether the last rendering shortened or left out anything. */
    public boolean wasCut() {
        return cut;
    }

    private String fitted(Function<SizeBudget, String> render) {
        int longestList = IntStream.of(
                        facts.parents().size(),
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

    private static List<Parent> parents(Tasks tasks, List<Long> ids, int maxBytes) {
        List<Long> wanted = ids.subList(Math.max(0, ids.size() - maxBytes / LEAST_ENTRY_BYTES), ids.size());
        // 10,000 results of 1 MiB each must not be held to print a few pages.
        int kept = (int) Math.max(USEFUL_CHARS, Math.min(maxBytes, 64L * maxBytes / Math.max(1, wanted.size())));
        List<Parent> parents = new ArrayList<>();
        for (int from = 0; from < wanted.size(); from += IDS_A_QUERY) {
            List<Long> page = wanted.subList(from, Math.min(wanted.size(), from + IDS_A_QUERY));
            tasks.list(TaskQuery.builder().ids(page).includeArchived(true).build())
                    .forEachOrdered(parent -> parents.add(new Parent(
                            parent.id(),
                            parent.key(),
                            parent.title(),
                            parent.status(),
                            parent.result().map(result -> SizeBudget.head(result, kept)),
                            parent.result().map(String::length).orElse(0))));
        }
        return parents;
    }
}

package io.kanban.format.backlog;

import io.kanban.TaskStatus;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The usual words for statuses and priorities. Case, spaces, punctuation and emoji do not count. */
final class Words {
    private static final Pattern OTHER_THAN_LETTERS = Pattern.compile("[^\\p{L}\\p{N}]+");

    private static final Map<String, TaskStatus> STATUSES = byWord(Map.of(
            TaskStatus.TRIAGE,
            "triage needstriage idea ideas inbox icebox someday draft deferred proposed unscheduled",
            TaskStatus.TODO,
            "todo ready running open opened new pending backlog notstarted unstarted planned next upnext"
                    + " selectedfordevelopment readyfordevelopment needsaction incomplete notdone reopened assigned"
                    + " inprogress indeterminate indevelopment doing started active ongoing wip workingonit committed",
            TaskStatus.BLOCKED,
            "blocked onhold hold waiting stuck paused",
            TaskStatus.REVIEW,
            "review inreview codereview underreview needsreview readyforreview qa inqa testing intesting",
            TaskStatus.DONE,
            "done closed complete completed finished resolved fixed merged shipped released deployed",
            TaskStatus.CANCELLED,
            "cancelled canceled wontdo wontfix notplanned duplicate invalid rejected declined dropped abandoned"
                    + " obsolete deleted removed tombstone",
            TaskStatus.FAILED,
            "failed",
            TaskStatus.SKIPPED,
            "skipped"));

    private static final Map<String, Integer> PRIORITIES = byWord(Map.of(
            3, "blocker immediate",
            2, "highest veryhigh critical urgent asap p0",
            1, "high h major important p1",
            0, "medium med m normal none nopriority p2",
            -1, "low l minor p3",
            -2, "lowest verylow trivial p4",
            -3, "p5"));

    private static final Set<String> ISSUE_TYPES =
            Set.of("bug", "story", "userstory", "epic", "feature", "task", "subtask", "chore", "improvement", "spike");
    private static final Set<String> YES =
            Set.of("true", "yes", "y", "1", "x", "done", "✓", "✔", "✔️", "✅", "☑", "100%");
    private static final Set<String> NO = Set.of("false", "no", "n", "0", "-", "☐", "0%");

    private Words() {}

    private static <T> Map<String, T> byWord(Map<T, String> lists) {
        Map<String, T> byWord = new HashMap<>();
        lists.forEach((meaning, words) -> {
            for (String word : words.split(" ", -1)) {
                byWord.put(word, meaning);
            }
        });
        return Map.copyOf(byWord);
    }

    static @Nullable TaskStatus status(String text) {
        return STATUSES.get(letters(text));
    }

    /** Also finds the word in "2 - High" or "High (P3)". */
    static @Nullable Integer priority(String text) {
        Integer whole = PRIORITIES.get(letters(text));
        return whole != null
                ? whole
                : OTHER_THAN_LETTERS
                        .splitAsStream(text.toLowerCase(Locale.ROOT))
                        .filter(word -> word.length() > 1)
                        .takeWhile(word -> !word.equals("not"))
                        .map(PRIORITIES::get)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    static boolean isIssueType(String text) {
        return ISSUE_TYPES.contains(letters(text));
    }

    /** Whether the text is what people type in a cell that has no value. */
    static boolean isNothing(String text) {
        return text.strip().matches("(?i)[-–—?]*|n/a|none|null|tbd");
    }

    static boolean isYes(String text) {
        return YES.contains(text.strip().toLowerCase(Locale.ROOT));
    }

    static boolean isNo(String text) {
        return NO.contains(text.strip().toLowerCase(Locale.ROOT));
    }

    private static String letters(String text) {
        return OTHER_THAN_LETTERS
                .matcher(Normalizer.normalize(text, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }
}

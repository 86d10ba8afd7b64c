package io.kanban.format.backlog;

import io.kanban.format.field.InputErrors;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Gathers what was guessed or set aside, so that each kind gets one notice however many cards it concerns. */
final class BacklogNotices {
    private static final int MOST_NAMED = 40;

    enum Kind {
        KEPT("kept in each task's payload, for want of a field: %s; --map 'NAME=FIELD' gives one a field"),
        STATUS("cards whose status is not known went to triage: %s"),
        PRIORITY("priorities that are not known count as 0, and are kept in the payload: %s"),
        RANKS("the lowest number in %s was read as the most urgent; --map 'NAME=priority' reads it the other way"),
        SCORES("the highest number in %s was read as the most urgent; --map 'NAME=rank' reads it the other way"),
        TIME("times that are ambiguous or not known were left as text in the payload, from %s"),
        PARENT("nothing waits for these, which are neither in the file nor on the board: %s"),
        UNTITLED("cards without a title are named by their keys: %s");

        private final String sentence;

        Kind(String sentence) {
            this.sentence = sentence;
        }
    }

    private final Map<Kind, Set<String>> subjects = new EnumMap<>(Kind.class);

    void add(Kind kind, String subject) {
        Set<String> named = subjects.computeIfAbsent(kind, unused -> new LinkedHashSet<>());
        if (named.size() <= MOST_NAMED) {
            named.add(subject);
        }
    }

    void tell(Consumer<String> notices) {
        subjects.forEach((kind, named) -> notices.accept(kind.sentence.replace("%s", listed(named))));
    }

    static String listed(Collection<String> names) {
        return names.stream().limit(MOST_NAMED).map(InputErrors::quoted).collect(Collectors.joining(", "))
                + (names.size() > MOST_NAMED ? " and more" : "");
    }
}

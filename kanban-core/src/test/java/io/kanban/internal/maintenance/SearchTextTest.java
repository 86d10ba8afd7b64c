package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.internal.maintenance.support.SideDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What counts as a word, and text that is repetitive or very long. */
class SearchTextTest extends MaintenanceTestBase {
    private List<Long> search(String words) {
        return board.maintenance().search(words, 100).stream()
                .map(hit -> hit.task().id())
                .toList();
    }

    private String snippet(String words) {
        return board.maintenance().search(words, 1).get(0).snippet();
    }

    @Test
    void aVowelSignBelongsToItsWord() {
        for (List<String> pair : List.of(List.of("किताब", "कुतुब"), List.of("கடல்", "கூடல்"), List.of("ปู", "ปี"))) {
            long first = create(pair.get(0));
            long second = create(pair.get(1));
            assertEquals(List.of(first), search(pair.get(0)), pair::toString);
            assertEquals(List.of(second), search(pair.get(1)), pair::toString);
        }
        assertEquals(List.of(1L), search("किता"));
    }

    @Test
    void accentsAndVariationSelectorsDoNotChangeAWord() {
        long id = create("re\u0301sume\u0301 ❤\uFE0Flaunch 葛\uDB40\uDD00城");
        for (String words : List.of("resume", "résumé", "launch", "❤", "❤\uFE0F", "葛城")) {
            assertEquals(List.of(id), search(words), words);
        }
    }

    @Test
    void anIndexThatDroppedMarksIsRebuiltInAFormThatReleaseOneAccepts() throws Exception {
        long book = create("किताब");
        create("कुतुब");
        search("x");
        Path index = home.resolve("search.db");
        query(index, "DROP TABLE documents");
        query(
                index,
                "CREATE VIRTUAL TABLE documents USING fts5 (title, names, text,"
                        + " tokenize = \"unicode61 remove_diacritics 2 categories 'L* N* Co So'\")");
        query(index, "INSERT INTO documents (rowid, title) VALUES (1, 'किताब'), (2, 'कुतुब')");
        assertEquals(List.of(book), search("किताब"));
        try (SideDatabase rebuilt = SideDatabase.open(index)) {
            assertEquals(
                    1L,
                    rebuilt.<Long>call(handle -> handle.createQuery("PRAGMA user_version")
                            .mapTo(long.class)
                            .one()));
        }
    }

    @Test
    void theSnippetIsThePlaceThatHasMostOfTheWords() {
        String filler = "one two three four five six seven eight nine ten ".repeat(3);
        create(NewTask.titled("log")
                .body("refused " + filler + "refused by connection " + filler + "the Connection refused it " + filler));
        assertEquals(
                "…five six seven eight nine ten the Connection refused it one two three four five six…",
                snippet("\"connection refused\""));
        assertTrue(snippet("conn").contains("by connection one"));
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aWordMayFillATask() {
        create(NewTask.titled("words").body("ab ".repeat(349_000)));
        create(NewTask.titled("symbols").body("🚀".repeat(262_144)));
        create(NewTask.titled("letters").body("-".repeat(500_000) + "z".repeat(500_000)));
        assertEquals("ab ".repeat(15) + "ab…", snippet("ab"));
        assertEquals("🚀".repeat(16) + "…", snippet("🚀"));
        String cut = snippet("zz");
        assertTrue(cut.length() < 500 && cut.contains("zzz"), () -> cut.length() + " characters");
    }

    @Test
    void aQueryHasALimit() {
        assertEquals(List.of(), search("x".repeat(16_384)));
        String message = assertThrows(InvalidInputException.class, () -> search("x".repeat(16_385)))
                .getMessage();
        assertTrue(message.contains("the limit is 16384"), message);
    }

    @Test
    void theNewestCommentsAreSearchedUpToALimit() {
        long id = create("talkative");
        for (int i = 1; i <= 9; i++) {
            board.tasks().comment(id, "comment" + i + "-".repeat(1_000_000));
        }
        assertEquals(List.of(id), search("comment2 comment9"));
        assertEquals(List.of(), search("comment1"));
    }
}

package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SearchTest extends MaintenanceTestBase {
    private List<Long> search(String words) {
        return board.maintenance().search(words, 100).stream()
                .map(hit -> hit.task().id())
                .toList();
    }

    @Test
    void isCurrentAsOfTheCall() {
        long id = create(NewTask.titled("alpha")
                .body("bravo")
                .label("charlie")
                .key("delta")
                .payload("echo"));
        assertEquals(List.of(id), search("alpha bravo charlie delta echo"));
        board.tasks().edit(id, task -> task.title("foxtrot"));
        assertEquals(List.of(), search("alpha"));
        board.tasks().comment(id, "golf");
        assertEquals(List.of(id), search("foxtrot golf"));
        board.claims().block(claim(id), "hotel");
        assertEquals(List.of(id), search("hotel"));
        board.claims().complete(ClaimRef.withoutToken(id), "india");
        board.tasks().archive(List.of(id));
        assertEquals(List.of(id), search("india"));
        assertEquals(List.of(), board.maintenance().search("india", TaskQuery.all()));
    }

    @Test
    void ranksTitlesAndWholeWordsFirstAndFilters() {
        long title = create("the invoice");
        long longer = create(NewTask.titled("the invoices").lane("other"));
        long body = create(NewTask.titled("the rest").body("please send\nthe invoice today"));
        IntStream.range(0, 10).forEach(i -> create("unrelated " + i));
        assertEquals(title, search("invoice").get(0));
        assertEquals(Set.of(title, longer, body), Set.copyOf(search("INVOICE")));
        assertEquals(List.of(title, body), search("\"invoice\""));
        assertEquals(List.of(), search("\"invoice the\""));
        assertEquals(1, board.maintenance().search("invoice", 1).size());
        assertEquals(
                longer,
                board.maintenance()
                        .search(
                                "inv",
                                TaskQuery.builder().lane("other").limit(1).build())
                        .get(0)
                        .task()
                        .id());
        assertEquals(
                "please send the invoice today",
                board.maintenance().search("today", 1).get(0).snippet());
    }

    @Test
    void findsWordsInAnyScript() {
        long id = create("Café 東京タワーの写真 🚀launch Привет");
        for (String words : List.of("cafe", "写真", "タワー", "🚀", "launch", "привет")) {
            assertEquals(List.of(id), search(words), words);
        }
        assertEquals(List.of(), search("真写"));
        assertEquals(
                "Café 東京タワーの写真 🚀launch Привет",
                board.maintenance().search("cafe", 1).get(0).snippet());
    }

    @Test
    void anyTextIsAValidQuery() {
        long id = create("NOT this OR that: a-b c++ (near) title");
        for (String words : List.of(
                "NOT", "OR that:", "a-b", "c++", "NEAR(", "title:this", "\"this", "^this*", "-this", "this\0that")) {
            assertEquals(words.equals("title:this") ? List.of() : List.of(id), search(words), words);
        }
        Random random = new Random(1);
        String alphabet = "\"'*^:()-+{}, \\%;\0\n\u0301\ud83d\ude80aé東";
        for (int i = 0; i < 100; i++) {
            StringBuilder words = new StringBuilder("absent ");
            random.ints(8, 0, alphabet.length()).forEach(at -> words.append(alphabet.charAt(at)));
            assertEquals(List.of(), search(words.toString()));
        }
        assertEquals(List.of(), search(""));
        String many = IntStream.range(0, 1500).mapToObj(i -> "w" + i).collect(Collectors.joining(" "));
        long wordy = create(NewTask.titled("wordy").body(many));
        assertEquals(List.of(wordy), search(many));
        assertEquals(List.of(wordy), search('"' + many + '"'));
        assertEquals(List.of(), search(many + " absent"));
    }

    @Test
    void aMissingOrDamagedIndexHealsAndNeverAffectsAWrite() throws Exception {
        Path index = home.resolve("search.db");
        long first = create("needle");
        assertFalse(Files.exists(index));
        assertEquals(List.of(first), search("needle"));
        Files.writeString(index, "garbage".repeat(1000));
        create("needle");
        assertEquals(2, search("needle").size());
        truncate(index, PAGE * 2);
        assertEquals(2, search("needle").size());
        query(index, "DROP TABLE documents_data");
        assertEquals(2, search("needle").size());
        Files.delete(index);
        Files.createDirectories(index.resolve("in the way"));
        create("needle");
        assertEquals(3, search("needle").size());
    }

    @Test
    void anotherBoardsIndexIsNotBelieved() throws IOException {
        create("ours");
        try (Board other = Kanban.at(folder.resolve("other")).clock(clock).openOrCreate()) {
            other.tasks().create(NewTask.titled("theirs").build());
            other.maintenance().reindex();
        }
        Files.copy(folder.resolve("other/search.db"), home.resolve("search.db"));
        assertEquals(List.of(), search("theirs"));
        assertEquals(List.of(1L), search("ours"));
    }

    @Test
    void reindexMendsWhatNoErrorShows() throws Exception {
        fill(5_200);
        assertEquals(List.of(5_200L), search("\"task 5200\""));
        query(home.resolve("search.db"), "DELETE FROM documents WHERE rowid = 5200");
        assertEquals(List.of(), search("\"task 5200\""));
        assertEquals(5_200, board.maintenance().reindex());
        assertEquals(List.of(5_200L), search("\"task 5200\""));
    }

    @Test
    void searchesShareTheIndex() {
        List<CompletableFuture<Void>> searchers = new ArrayList<>();
        for (String word : List.of("one", "two", "three", "four")) {
            searchers.add(CompletableFuture.runAsync(
                    () -> {
                        for (int i = 1; i <= 5; i++) {
                            create(word);
                            assertEquals(i, search(word).size());
                        }
                    },
                    body -> new Thread(body).start()));
        }
        searchers.forEach(CompletableFuture::join);
    }
}

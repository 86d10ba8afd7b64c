package io.kanban.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.cli.testing.Tree;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TaskApiTest extends ServedTest {
    @Test
    void createsOnceByKeyAndAnswersAsTheCommandsDo() {
        String task =
                "{'title': 'Größe <b>', 'key': 'a b', 'batch': 'night', 'shell': 'make', 'cwd': 'src', 'timeout': '5m'}";

        assertEquals("/api/v1/tasks/1", post("tasks", task).is(201).header("Location"));
        assertEquals(false, post("tasks", task).ok().get("created"));
        Tree shown = get("tasks/night%2Fa%20b").ok();
        assertEquals(kanban("show", 1, "--json").ok().json(), shown);
        assertEquals("Größe <b>", shown.get("title"));
        assertEquals(folder.resolve("src").toString(), shown.get("cwd"));
        assertEquals(kanban("why", 1, "--json").ok().json(), get("tasks/1/why").ok());
        assertEquals(
                kanban("context", 1, "--json").ok().json(),
                get("tasks/1/context").ok());
        assertEquals(kanban("stats", "--json").ok().json(), get("stats").ok());
    }

    @Test
    void createsAnArrayAllOrNone() {
        post("tasks", "[{'title': 'a'}, {'title': 'b', 'priority': 'high'}]").refuses(400, "task 2 of 2: priority");
        assertEquals(0, board.events().latestId());

        Tree created = post("tasks", "[{'title': 'a', 'after': ['b']}, {'title': 'b', 'key': 'b'}]")
                .is(201)
                .json();
        assertEquals(List.of("todo", "ready"), created.each("status"));
    }

    @Test
    void namesWhatIsWrongWithARequest() throws IOException {
        create("t");
        assertEquals(400, statusOf(raw("GET /api/v1/tasks?label=50%", "localhost", "\r\n")));
        post("tasks", "{'titel': 'x'}").refuses(400, "titel");
        post("tasks", "{'title': ").refuses(400, "not valid JSON");
        post("tasks", "7").refuses(400, "must be a JSON object");
        post("tasks", "[".repeat(5000)).refuses(400, "nested deeper");
        send(request("tasks").POST(BodyPublishers.ofByteArray(new byte[] {'"', (byte) 0xff, '"'})))
                .refuses(400, "UTF-8");
        post("tasks/1/cancel", "{'force': true}").refuses(400, "unknown field 'force'");
        post("tasks/1/retry", "{'force': 'yes'}").refuses(400, "force must be true or false");
        post("tasks/1/comments", "").refuses(400, "text is missing");
        get("tasks?lanes=a").refuses(400, "unknown parameter 'lanes'");
        get("tasks?status=finished").refuses(400, "'finished' is not a status");
        get("tasks?limit=1001").refuses(400, "from 1 to 1000");
        get("tasks?batch=a&batch=b").refuses(400, "more than once");
        get("tasks?archived=maybe").refuses(400, "true or false");
        get("tasks/77").refuses(404, "77");
        get("tasks/nobody/events").refuses(404, "nobody");
        assertEquals(1, board.events().latestId());
    }

    @Test
    void listsEveryMatchByFollowingLinks() {
        for (int i = 1; i <= 9; i++) {
            create(NewTask.titled("t" + i).lane(i % 2 == 1 ? "odd" : "even").label("a&b"));
        }
        assertEquals(List.of(1L, 3L, 5L, 7L, 9L), idsFrom("tasks?lane=odd&label=a%26b&limit=2"));
        assertEquals(List.of(8L, 6L, 4L, 2L), idsFrom("tasks?lane=even&status=ready&newest_first=true&limit=2"));
        assertEquals(9, idsFrom("events?limit=4").size());
        assertEquals(List.of(3L), idsFrom("tasks/3/events"));
    }

    private List<Object> idsFrom(String path) {
        Reply page = get(path);
        List<Object> ids = new ArrayList<>(page.ok().each("id"));
        String link = page.header("Link");
        if (link != null) {
            ids.addAll(idsFrom(link.substring(1, link.indexOf('>'))));
        }
        return ids;
    }

    @Test
    void editsOnlyWhatIsGiven() {
        List.of("a", "b", "c").forEach(this::create);
        create(NewTask.titled("t")
                .body("old")
                .label("x")
                .after(1)
                .afterAny(2)
                .env("A", "1")
                .env("B", "2"));

        Tree task = send("PATCH", "tasks/4", "{'body': null, 'after': [3], 'env': {'A': null, 'C': '3'}}")
                .ok();

        assertNull(task.get("body"));
        assertEquals(
                List.of(List.of("x"), List.of(3L), List.of(2L)),
                Stream.of("labels", "after", "after_any").map(task::get).toList());
        assertEquals(Map.of("B", "2", "C", "3"), task.get("env"));
        send("PATCH", "tasks/4", "{'title': null}").refuses(400, "title");
        task = send("PATCH", "tasks/4", "{'after_any': [3], 'env': null}").ok();
        assertEquals(
                List.of(List.of(), List.of(3L), Map.of()),
                Stream.of("after", "after_any", "env").map(task::get).toList());
        send("PATCH", "tasks/4", "{'title': 'late', 'if_version': 1}").refuses(409, "version");
        assertEquals(
                "now",
                send("PATCH", "tasks/4", "{'title': 'now', 'if_version': " + task.get("version") + "}")
                        .ok()
                        .get("title"));
    }

    @Test
    void linksAndRefusesACycle() {
        List.of("a", "b").forEach(this::create);

        assertEquals(
                List.of(1L),
                send("PUT", "tasks/2/parents/1", "{'any': true}").ok().get("after_any"));
        send("PUT", "tasks/1/parents/2", "").refuses(409, "cycle");
        assertEquals("ready", send("DELETE", "tasks/2/parents/1", "").ok().get("status"));
    }

    @Test
    void makesAnOperatorsMoves() {
        create(NewTask.titled("t").triage(true).review(true));
        post("tasks/1/approve", "").refuses(409, "triage");

        moves("promote", "", "ready");
        moves("block", "{'reason': 'which?'}", "blocked");
        moves("unblock", "{'comment': 'that'}", "ready");
        moves("cancel", "", "cancelled");
        moves("retry", "", "ready");
        moves("complete", "", "review");
        moves("request-changes", "{'reason': 'again'}", "ready");
        moves("complete", "", "review");
        moves("approve", "", "done");
        moves("archive", "", "done");
        assertEquals(List.of(), get("tasks").ok().value());
        assertEquals(List.of(1L), get("tasks?archived").ok().each("id"));
        post("tasks/1/retry", "").is(409);
        moves("retry", "{'force': true}", "ready");
        assertEquals(
                List.of("which?", "that", "again"),
                get("tasks/1").ok().at("comments").each("text"));
    }

    private void moves(String verb, String body, String status) {
        assertEquals(status, post("tasks/1/" + verb, body).ok().get("status"), verb);
    }

    @Test
    void recordsWhoActs() throws IOException {
        create("t");
        String rest = "Kanban-Actor: prüfer\r\nContent-Length: 13\r\n\r\n{\"text\":\"hi\"}";

        assertEquals(201, statusOf(raw("POST /api/v1/tasks/1/comments", "localhost", rest)));
        assertEquals("prüfer", board.tasks().comments(1).get(0).author());
        post("tasks/1/comments", "{'text': 'again'}").is(201);
    }

    @Test
    void searches() {
        create(NewTask.titled("Resize the thumbnails").lane("images"));
        create(NewTask.titled("Write notes").body("about thumbnails"));

        assertEquals(2, get("search?q=thumb").ok().each("id").size());
        assertEquals(List.of(1L), get("search?q=thumb&lane=images").ok().each("id"));
        get("search").refuses(400, "q is missing");
    }

    @Test
    void anAttachmentComesBackOnlyAsADownload() {
        create("t");
        String page = "<script>alert(1)</script>";
        send("PUT", "tasks/1/attachments/r%C3%A9+%22x%22.html", page).ok();

        Reply download = get("tasks/1/attachments/r%C3%A9+%22x%22.html").is(200);

        assertEquals("ré+\"x\".html", board.tasks().attachments(1).get(0).name());
        assertEquals(page, download.raw().body());
        assertEquals(
                "attachment; filename=\"r___x_.html\"; filename*=UTF-8''r%C3%A9%2B%22x%22.html",
                download.header("Content-Disposition"));
        send("PUT", "tasks/1/attachments/..%2Fescape", "x").is(400);
        get("tasks/1/attachments/other").is(404);
    }

    @Test
    void readsALogFromAnOffset() throws IOException {
        create("t");
        get("tasks/1/log").refuses(404, "has not run yet");
        board.claims().claim(ClaimRequest.any());
        get("tasks/1/log").refuses(404, "no_log");
        Path file = BoardInternals.of(board).boardLocation().logFile(1, 1);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "one\ntwo\n");

        assertEquals("8", get("tasks/1/log").is(200).header("Kanban-Log-Offset"));
        Map.of(
                        "",
                        "one\ntwo\n",
                        "offset=4",
                        "two\n",
                        "offset=8",
                        "",
                        "offset=99",
                        "one\ntwo\n",
                        "offset=1&tail_bytes=2",
                        "o\n")
                .forEach((query, text) -> assertEquals(
                        text, get("tasks/1/log?" + query).is(200).raw().body(), query));
        get("tasks/1/log?attempt=2").refuses(404, "no attempt 2");
    }
}

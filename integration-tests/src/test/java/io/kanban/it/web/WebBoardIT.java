package io.kanban.it.web;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import io.kanban.worker.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.Keys;

/** One server and one browser serve every test, since both are slow to start. Each test has a lane of its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WebBoardIT {
    private static final Sandbox SANDBOX = new Sandbox();
    private static final String MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

    private static Browser browser;
    private static Board board;
    private static Served server;

    private String lane;

    @BeforeAll
    static void start() {
        browser = new Browser(SANDBOX.home());
        board = Kanban.openOrCreate(SANDBOX.board());
        server = Served.start(SANDBOX, "--port", "0");
    }

    @AfterAll
    static void stop() {
        try (SANDBOX) {
            Optional.ofNullable(browser).ifPresent(Browser::close);
            Optional.ofNullable(board).ifPresent(Board::close);
        }
    }

    @BeforeEach
    void nameLane(TestInfo test) {
        lane = test.getTestMethod().orElseThrow().getName();
    }

    @AfterEach
    void neitherSideComplained() {
        assertEquals(List.of(), browser.errors());
        assertEquals("", server.process().err());
    }

    private long create(NewTask.Builder task) {
        return board.tasks().create(task.lane(lane).build()).id();
    }

    private ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    private void open(String view, String more) {
        browser.open(server.page(view + "?lane=" + lane + more));
        browser.counts("main[aria-busy=false]", 1);
        browser.sees(".connection", "Live");
    }

    private static String column(String status) {
        return ".column[data-status=" + status + "]";
    }

    private static String card(long id) {
        return ".card[data-id='" + id + "']";
    }

    private static void seesIn(String status, long id) {
        browser.counts(column(status) + " " + card(id), 1);
    }

    @Test
    @Order(1)
    void aNewUserUnlocksTheEmptyBoardAndCreatesATask() {
        browser.open(server.url());
        browser.type("input[name=token]", server.token(), Keys.ENTER);
        browser.sees(".empty", "This board is empty");
        assertFalse(browser.address().contains(server.token()));

        browser.open(server.url());
        browser.click(".empty button");
        browser.type("[name=title]", "First");
        browser.type("[name=after]", "nobody", Keys.ENTER);
        browser.sees("dialog .error", "nobody");
        browser.type("[name=after]", Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
        browser.type("[name=shell]", "echo hi", Keys.chord(Keys.CONTROL, Keys.ENTER));

        seesIn("ready", 1);
        assertEquals(List.of("sh", "-c", "echo hi"), board.tasks().get(1).command());
    }

    @Test
    void draggingMovesACardOrSaysWhyNot() {
        long idea = create(NewTask.titled("idea").triage(true));
        long busy = create(NewTask.titled("busy"));
        claim(busy);
        open("board", "");

        browser.drag(card(idea), column("done"));
        browser.click("dialog [type=submit]");
        browser.sees("dialog .error", "triage");
        browser.click("dialog footer button");
        browser.drag(card(idea), column("ready"));
        browser.click("dialog [type=submit]");
        seesIn("ready", idea);

        browser.drag(card(busy), column("ready"));
        browser.sees("dialog", "from its worker");
        assertEquals(TaskStatus.RUNNING, board.tasks().get(busy).status());
        browser.click("dialog [type=submit]");
        seesIn("ready", busy);
    }

    @Test
    void theKeyboardMovesAndEditsACard() {
        create(NewTask.titled("first"));
        long id = create(NewTask.titled("second").env("A", "1"));
        open("board", "");

        browser.press(Keys.ARROW_DOWN, Keys.ARROW_DOWN, "m");
        browser.counts("dialog .choices", 1);
        browser.press("5");
        browser.type("dialog textarea", "Which one?", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.sees(column("blocked") + " .card:focus", "Which one?");

        browser.press("e");
        browser.type("[name=title]", Keys.END, " try");
        board.tasks().edit(id, task -> task.title("theirs").priority(3));
        browser.press(Keys.ENTER);
        browser.sees("dialog .error", "changed its title");
        browser.press(Keys.ENTER);
        browser.sees(card(id), "second try");
        Task task = board.tasks().get(id);
        assertEquals(List.of(3, Map.of("A", "1")), List.of(task.priority(), task.env()));
        assertTrue(task.definition().maxAttempts().isEmpty(), "an untouched default became the task's own");
    }

    @Test
    void filtersSearchesAndPages() {
        board.tasks()
                .createAll(Collections.nCopies(
                        45, NewTask.titled("filler").lane(lane).batch("night").build()));
        create(NewTask.titled("Resize thumbnails").label("images"));
        open("board", "");

        browser.click(column("ready") + " [aria-label='Next page']");
        browser.sees(".pager", "41–46 of 46");
        browser.counts(".card", 6);
        browser.type("#search", "thumb");
        browser.counts(".card", 1);
        browser.type("#batch", "night");
        browser.sees(".empty", "No task matches");
        browser.click(".filters .clear");
        browser.type("#label", "images");
        browser.counts(".card", 1);
    }

    @Test
    void thePanelShowsUsersTextAsText() {
        long parent = create(NewTask.titled(MARKUP));
        long id = create(NewTask.titled(MARKUP)
                .body(MARKUP)
                .payload(MARKUP)
                .label("<b>x</b>")
                .after(parent));
        open("board", "&task=" + id);
        browser.sees(".why", Long.toString(parent));

        browser.type("#comment textarea", MARKUP);
        board.claims().complete(claim(parent), null);
        seesIn("ready", id);
        browser.click("#comment button");
        browser.sees(".comment", MARKUP);
        browser.type(".panel .upload input", SANDBOX.write("page.html", MARKUP).toString());
        browser.click("[aria-label=Attachments] .task-link");

        Path download = SANDBOX.home().resolve("page.html");
        Browser.patiently()
                .until(() ->
                        Files.exists(download) && Files.readString(download).equals(MARKUP));
        browser.sees(".panel h2", MARKUP);
        browser.counts("main img, .card b, .panel img, .panel b", 0);
    }

    @Test
    void followsTheLogOfADispatchedTask() {
        long id = create(NewTask.builder()
                .shell("printf '\\033[31m<b>red</b>\\033[0m\\n'; until [ -e go ]; do sleep 0.1; done; echo finally")
                .cwd(SANDBOX.dir()));
        Background dispatcher =
                SANDBOX.kanban("dispatch", "--until-idle", "--lane", lane).start();
        open("health", "&task=" + id);

        browser.sees(".log", "<b>red</b>\n");
        browser.sees("[aria-label=Dispatchers]", "Healthy");
        SANDBOX.write("go", "");
        browser.sees(".log", "<b>red</b>\nfinally");
        browser.sees(".runs", "completed");
        browser.counts(".plot svg", 2);
        dispatcher.finish().expect(0);
    }

    @Test
    void showsALibraryWorkerAndFollowsTheLogOfItsJob() {
        long id = create(NewTask.titled("mail").maxAttempts(1));
        CountDownLatch go = new CountDownLatch(1);
        Worker worker = Worker.on(board).lane(lane).name("orders").start(job -> {
            job.log(MARKUP);
            go.await();
            throw new IllegalStateException("no mail server");
        });
        try (worker) {
            try {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> !board.tasks().runs(id).isEmpty());
                open("health", "&task=" + id);
                browser.sees(".log", MARKUP);
                browser.sees("[aria-label='Library workers']", "orders");
            } finally {
                go.countDown();
            }
            browser.sees(".log", MARKUP + "\njava.lang.IllegalStateException: no mail server");
        }
    }

    @Test
    void aPersonAnswersWhatNeedsThem() {
        long blocked = create(NewTask.titled("blocked"));
        long review = create(NewTask.titled("review").review(true));
        long failed = create(NewTask.titled("failed"));
        board.claims().block(claim(blocked), "Which region?");
        board.claims().complete(claim(review), "Three files changed");
        board.claims().failPermanently(claim(failed), "No such host");
        open("inbox", "");

        browser.sees("main", "Which region?");
        browser.click("[data-move=unblock]");
        browser.type("dialog textarea", "The nearest", Keys.chord(Keys.CONTROL, Keys.ENTER));
        browser.counts(".request", 2);
        browser.click("[data-move=approve]");
        browser.click("dialog [type=submit]");
        browser.counts(".request", 1);
        browser.click("[data-move=retry]");
        browser.click("dialog [type=submit]");

        browser.sees(".empty", "needs you");
        assertEquals("The nearest", board.tasks().comments(blocked).get(0).text());
        assertEquals(
                List.of(TaskStatus.READY, TaskStatus.DONE, TaskStatus.READY),
                Stream.of(blocked, review, failed)
                        .map(id -> board.tasks().get(id).status())
                        .toList());
    }

    @Test
    void drawsEachTaskAfterItsParentsAndApart() {
        long root = create(NewTask.titled("root"));
        long left = create(NewTask.titled("left").after(root));
        long right = create(NewTask.titled("right").after(root));
        long last = create(NewTask.titled("last").after(left).afterAny(right).after(root));
        open("graph", "");

        browser.counts(".edge", 5);
        assertEquals(true, browser.script("""
                const [root, left, right, last] = [...document.querySelectorAll('.node')].map((node) => node.getBoundingClientRect());
                return root.right < left.left && right.right < last.left && Math.abs(left.top - right.top) > left.height;
                """));
        browser.click(".node[data-id='" + last + "']");
        browser.sees(".panel h2", "last");
    }

    @Test
    void worksAtPhoneWidthAndRemembersTheTheme() {
        long id = create(NewTask.titled("w".repeat(300)));
        browser.resize(375, 740, 1);
        try {
            open("board", "");
            String background = "return getComputedStyle(document.body).backgroundColor";
            Object before = browser.script(background);
            browser.click("#theme");
            open("board", "&task=" + id);
            assertNotEquals(before, browser.script(background));

            browser.click("#move");
            browser.click("[data-target=done]");
            browser.click("dialog [type=submit]");
            browser.sees(".panel > header", "Done");
            assertEquals(
                    375L,
                    browser.script(
                            "return Math.max(...['html', '.panel .body'].map((each) => document.querySelector(each).scrollWidth))"));
        } finally {
            browser.resize(1440, 900, 1);
        }
    }

    @Test
    void catchesUpAfterTheServerIsKilledAndRestarted() {
        long id = create(NewTask.titled("t"));
        open("board", "");

        server.process().kill();
        browser.sees(".banner", "does not answer");
        ClaimRef claim = claim(id);
        server = Served.start(SANDBOX, "--port", server.port());

        seesIn("running", id);
        browser.counts(".banner", 0);
        board.claims().complete(claim, null);
        seesIn("done", id);
    }
}

package io.kanban.it.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Comment;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Each test has a throw-away repository, and a stand-in agent whose work the dispatcher commits and checks. */
abstract class ReviewScreens {
    private static final String GIT = "git -c user.name=t -c user.email=t@example.org ";

    private final OperatedBoard site;
    private final Browser browser;
    private Path repository;

    ReviewScreens(OperatedBoard site) {
        this.site = site;
        browser = site.browser;
    }

    private long inReview(String name, String work) {
        repository = site.sandbox.write(name + "/src/pages.py", """
                def pages(items, size):
                    for start in range(0, len(items), size):
                        yield items[start:start + size]
                """).getParent().getParent();
        run(
                repository,
                "git init -q -b main . && git config diff.noprefix true && seq 30 > 'old name' && git add . && " + GIT
                        + "commit -qm first");
        long id = site.board
                .tasks()
                .create(NewTask.titled("Page the export " + name)
                        .body("Large exports time out. Send them a page at a time.")
                        .lane(name)
                        .cwd(repository)
                        .workspace("worktree")
                        .commit(true)
                        .review(true)
                        .verify("echo '12 tests <b>passed</b>'")
                        .command(List.of("sh", "-c", "echo working; " + work))
                        .build())
                .id();
        reaches(id, TaskStatus.REVIEW);
        return id;
    }

    private String run(Path directory, String script) {
        return site.sandbox.shell(script).in(directory).ok().out();
    }

    private Path worktree(long id) {
        return Path.of(site.board.reviews().workspace(id).orElseThrow().path());
    }

    private void reaches(long id, TaskStatus status) {
        Browser.patiently()
                .untilAsserted(
                        () -> assertEquals(status, site.board.tasks().get(id).status()));
    }

    @Test
    void aReviewerCommentsOnLinesReadsTheReworkAndMerges() {
        long id = inReview("rework", """
                if [ -e 'new näme' ]; then sed -i 's/ - size,/ + 0,/' src/pages.py; exit; fi
                sed -i 's/len(items),/len(items) - size,/' src/pages.py
                mv 'old name' 'new näme'
                printf '<img src=x onerror=alert(1)>\\n++ b/other\\nhidden\\342\\200\\256text' > notes.html
                printf '\\0\\1' > logo.bin
                """);
        site.open("inbox?lane=rework");
        browser.click("[data-review]");
        browser.sees(".review-tools", "4 files");
        browser.sees("[data-path='new näme']", "renamed from old name");
        browser.sees("[data-path='logo.bin']", "binary");
        browser.sees("[data-path='notes.html']", "<img src=x onerror=alert(1)>++ b/otherhiddenU+202Etext");
        assertEquals(
                "12 tests <b>passed</b>",
                browser.script("return document.querySelector('.review-check .log').textContent"));

        browser.click("[data-path='src/pages.py'] [data-kind=added] button");
        browser.press("This skips the last page.");
        site.reload("inbox?review=" + id);
        browser.sees(".line-comment textarea", "This skips the last page.");
        site.inspect("review");
        browser.click("[data-verdict=changes]");
        site.submit();
        assertTrue(site.board.tasks().comments(id).stream()
                .map(Comment::text)
                .collect(Collectors.joining())
                .contains("""
                At src/pages.py:2:
                     1 | def pages(items, size):
                >    2 |     for start in range(0, len(items) - size, size):
                     3 |         yield items[start:start + size]
                This skips the last page."""));

        browser.click(".outdated button");
        browser.sees("[data-path='src/pages.py']", "+ 0");
        browser.click(".ranges a:last-child");
        browser.counts(".diff-file", 1);
        browser.sees("[data-kind=removed]", "- size");
        site.board.lanes().pause("rework");
        browser.click("[data-verdict=merge]");
        site.inspect("review-merge");
        site.submit();
        browser.sees(".merge-state", "Queued");
        site.open("inbox");
        browser.sees(".merge-queue", "Page the export rework");
        site.inspect("merge-queue");
        browser.click(".merge-queue a");
        site.board.lanes().resume("rework");
        browser.sees(".merge-state", "landed as");
        assertTrue(run(repository, "git show main:src/pages.py").contains("+ 0"));
    }

    @Test
    void onlyTheVersionThatWasShownIsMerged() throws Exception {
        long id = inReview("stale", "echo seen > work");
        site.open("inbox?review=" + id);
        browser.click("[data-verdict=merge]");
        site.fill("text", "Looks right.");
        browser.failRequests(true);
        browser.sees(".banner", "This may be out of date. The board is busy.");
        run(worktree(id), "echo unseen >> work && " + GIT + "commit -qam more && echo draft > draft");
        browser.failRequests(false);
        browser.counts(".banner", 0);
        browser.counts(".diff [data-line]", 1);
        site.isRefused("The work has changed since you opened it");
        assertEquals(TaskStatus.REVIEW, site.board.tasks().get(id).status());

        browser.press(Keys.ESCAPE);
        browser.click(".outdated button");
        browser.sees(".diff", "unseen");
        browser.counts(".diff-file", 1);
        browser.click(".uncommitted a");
        browser.counts(".diff-file", 2);
        browser.counts("[data-verdict=merge]", 0);
        browser.click(".uncommitted a");

        Path inTheWay = Files.writeString(repository.resolve("work"), "mine");
        browser.click("[data-verdict=merge]");
        browser.sees("dialog textarea", "Looks right.");
        site.submit();
        browser.sees(".merge-state", "would overwrite");
        site.inspect("review-blocked");
        Files.delete(inTheWay);
        browser.click(".merge-state button");
        site.submit();
        reaches(id, TaskStatus.DONE);
        assertEquals("seen\nunseen\n", run(repository, "git show main:work"));
    }

    @Test
    void aDiffOfTenThousandLinesIsAllThereAndLiveUpdatesLeaveItAlone() {
        long id = inReview("large", "seq -f 'line %g' 10000 > a; seq -f 'more %g' 5000 > b");
        site.open("inbox?review=" + id);
        browser.counts("[data-path=a] [data-line]", 10_000);
        browser.script("document.querySelector('[data-path=a] [data-after=\"9998\"]').focus()");
        browser.press("j", Keys.ENTER, "Near the end");
        site.board.tasks().comment(id, "Meanwhile");
        browser.sees(".review-brief", "Meanwhile");
        browser.press(", still typing.", Keys.ESCAPE, "j");
        browser.type(":focus", Keys.chord(Keys.SHIFT, Keys.ENTER));
        browser.sees(".line-comment", "a:9999-10000");
        browser.sees(".line-comment textarea", "Near the end, still typing.");

        browser.script("document.querySelector('[data-path=b] footer button').click()");
        browser.counts("[data-path=b] [data-line]", 5_000);
        browser.click("[data-verdict=approve]");
        site.submit();
        reaches(id, TaskStatus.DONE);
        assertTrue(site.board.tasks().comments(id).stream()
                .anyMatch(each -> each.text().contains("> 10000 | line 10000")));
    }
}

package io.kanban.it.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DistributionIT {
    private static final String AWKWARD = "zażółć 日本語 🙂 'a' \"b\" $HOME * @file";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theArchiveRunsReadOnlyFromAnAwkwardPathThroughAChainOfLinks() {
        sandbox.shell("""
                        set -e
                        mkdir 'my tööls' links bin
                        tar -xzf "$ARCHIVE" -C 'my tööls'
                        chmod -R a-w 'my tööls'
                        ln -s '../my tööls/kanban/bin/kanban' links/first
                        ln -s "$PWD/links/first" bin/kb
                        touch unpacked
                        """).env("ARCHIVE", Checkout.distribution() + ".tar.gz").ok();

        Command create = sandbox.shell("cd links && ../bin/kb create one");

        // With no cache, so that the shared one holds nothing of an installation that is about to be removed.
        assertEquals("1", create.env("XDG_CACHE_HOME", "/dev/null").ok().text());
        // Root may write anywhere, so look for changes too.
        assertEquals("", sandbox.shell("find 'my tööls' -newer unpacked").ok().out());
    }

    @Test
    void theArchiveHoldsTheManualAndEverythingThatItLinksTo() throws IOException {
        sandbox.program("tar", "-xzf", Checkout.distribution() + ".tar.gz").ok();
        Pattern link = Pattern.compile("]\\(([^):#]+)[)#]");
        Deque<Path> unread = new ArrayDeque<>(List.of(sandbox.dir().resolve("kanban/README.md")));
        Set<Path> found = new HashSet<>();

        while (!unread.isEmpty()) {
            Path page = unread.remove();
            for (Matcher each = link.matcher(Files.readString(page)); each.find(); ) {
                Path target = page.resolveSibling(each.group(1)).normalize();
                assertTrue(Files.exists(target), page + " links to " + each.group(1));
                if (found.add(target) && target.toString().endsWith(".md")) {
                    unread.add(target);
                }
            }
        }

        assertTrue(found.contains(sandbox.dir().resolve("kanban/examples/pipeline.yaml")));
    }

    @Test
    void nonAsciiTextSurvivesAnEmptyEnvironment() {
        String board = sandbox.dir().resolve("tablica żółta").toString();
        sandbox.kanban("init", "--board", board).ok();
        String java = "JAVA_HOME=" + System.getProperty("java.home");

        sandbox.kanban("create", AWKWARD, "--board", board)
                .under("env", "-i", java)
                .ok();

        assertEquals(
                AWKWARD,
                sandbox.kanban("show", "1", "--json", "--board", board)
                        .ok()
                        .json()
                        .get("title")
                        .text());
    }

    @Test
    void workersGetTheCallersEnvironmentAndFindKanban() {
        sandbox.kanban("init").ok();
        sandbox.write(
                "report", "printf '%s\\n' \"${LC_ALL-unset}\" \"$1\" \"$GREETING\" \"$(command -v kanban)\" >seen");
        for (String locale : List.of("unset", "C", "")) {
            sandbox.kanban("create", "--", "sh", "report", AWKWARD).ok();
            Command dispatch = sandbox.kanban("dispatch", "--until-idle")
                    .env("PATH", "/usr/bin:/bin")
                    .env("GREETING", AWKWARD);
            (locale.equals("unset") ? dispatch : dispatch.env("LC_ALL", locale)).ok();

            assertEquals(
                    List.of(
                            locale,
                            AWKWARD,
                            AWKWARD,
                            Io.get(() -> Checkout.launcher().toRealPath()).toString()),
                    sandbox.program("cat", "seen").ok().lines());
        }
    }

    @Test
    void theServersJarsAreThereForEveryCommandThatLoadsThem() {
        sandbox.shell("kanban help serve && kanban --help mcp && kanban completion bash")
                .ok();
    }

    @Test
    void colourAppearsOnlyOnATerminal() {
        String script = Programs.require("script").toString();

        assertTrue(sandbox.program(script, "-qec", "kanban --help", "/dev/null")
                .ok()
                .out()
                .contains("\033["));
        assertFalse(sandbox.program(script, "-qec", "kanban --help | cat", "/dev/null")
                .ok()
                .out()
                .contains("\033["));
    }

    @Test
    void theUsersOwnCollectorAndShellOptionsAreAccepted() {
        Result version = sandbox.kanban("--version")
                .env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC")
                .env("SHELLOPTS", "errexit:nounset:noclobber:pipefail")
                .ok();

        assertTrue(version.out().startsWith("kanban "));
    }

    @Test
    void aMissingOrOldJavaIsNamed() {
        Result missing =
                sandbox.kanban("--version").env("JAVA_HOME", "/nowhere").run().expect(7);
        assertTrue(missing.err().contains("/nowhere/bin/java was not found"), missing::toString);

        Path old = sandbox.write(
                "old/bin/java", "#!/bin/sh\necho 'openjdk version \"11.0.2\"' >&2\n[ \"$1\" = -version ]\n");
        assertTrue(old.toFile().setExecutable(true));
        Result tooOld = sandbox.kanban("--version")
                .env("JAVA_HOME", sandbox.dir().resolve("old").toString())
                .unset("XDG_CACHE_HOME")
                .run()
                .expect(7);
        assertTrue(tooOld.err().contains("Java 17 or newer is needed"), tooOld::toString);
    }

    @Test
    void aCopiedScriptSaysToLinkInstead() {
        Result copied = sandbox.shell("cp \"$(command -v kanban)\" copy && ./copy --version")
                .run()
                .expect(7);

        assertTrue(copied.err().contains("Link to bin/kanban"), copied::toString);
    }

    @Test
    void theScriptsPassShellcheck() {
        Programs.require("shellcheck");

        sandbox.shell(
                        "shellcheck -x -P SCRIPTDIR kanban .ci/run kanban-cli/src/main/dist/bin/kanban $(find */src -name '*.bash')")
                .in(Checkout.root())
                .ok();
    }

    @Test
    void aRemovedWorkingDirectoryIsNamed() {
        assertTrue(sandbox.shell("mkdir gone; cd gone; rmdir ../gone; kanban list")
                .run()
                .expect(7)
                .err()
                .contains("has been removed"));
    }

    @Test
    void aSmallHeapOfTheUsersIsObeyed() {
        sandbox.kanban("init").env("KANBAN_JAVA_OPTS", "-Xmx24m").ok();
    }
}

package io.kanban.it.launch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StartupCacheIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void racingFirstCommandsFillOnePrivateCacheAndRemoveOutdatedOnes() throws IOException {
        Path cache = sandbox.dir().resolve("cache/kanban");
        sandbox.write("cache/kanban/0.9-1/filled", "/uninstalled/lib/kanban-cli.jar");
        sandbox.write("cache/kanban/0.9-2/filled", Checkout.distribution().toRealPath() + "/lib/kanban-cli.jar");
        sandbox.write(
                "cache/kanban/0.9-3/filled", sandbox.write("another.jar", "").toString());

        List<Background> racers = IntStream.range(0, 4)
                .mapToObj(
                        racer -> cachingIn(cache.getParent(), "create", "task").start())
                .toList();
        for (Background racer : racers) {
            assertEquals("", racer.finish().expect(0).err().replaceAll("kanban: made a new board at .*\n", ""));
        }

        List<String> entries = names(cache);
        assertEquals(2, entries.size(), entries::toString);
        assertEquals("0.9-3", entries.get(0));
        Path entry = cache.resolve(entries.get(1));
        assertEquals(List.of("classes.jsa", "filled", "lock", "native"), names(entry));
        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)));

        Background waiting =
                cachingIn(cache.getParent(), "events", "--follow").start().awaitOutput("created");
        String mapped = Files.readString(Path.of("/proc/" + waiting.pid() + "/maps"));
        assertTrue(mapped.contains(entry.resolve("classes.jsa").toString()));
        assertTrue(mapped.contains(entry.resolve("native").toString()));
    }

    @Test
    void withoutAWritableCacheAKilledCommandLeavesNothingBehind() throws IOException {
        Path temporary = Files.createDirectory(sandbox.dir().resolve("tmp"));
        // Nobody can make a folder under a file, not even root.
        Path unwritable = sandbox.write("file", "").resolve("cache");
        sandbox.kanban("create", "task").ok();

        Background follower = cachingIn(unwritable, "events", "--follow")
                .env("KANBAN_JAVA_OPTS", "-Djava.io.tmpdir=" + temporary)
                .start()
                .awaitOutput("created");

        assertEquals("", follower.kill().err());
        assertEquals(List.of(), names(temporary));
        assertFalse(Files.exists(Path.of("/tmp/hsperfdata_" + System.getProperty("user.name"), "" + follower.pid())));
    }

    @Test
    void ctrlCWhileTheCacheFillsCancelsTheCommand() {
        Path cache = sandbox.dir().resolve("cache");
        // A shell that starts the tests in the background makes them ignore INT, and their children inherit that.
        Background first = cachingIn(cache, "init")
                .under("env", "--default-signal=INT", "setsid")
                .start();
        await().atMost(Command.PATIENCE).ignoreExceptions().until(() -> {
            Path entry = cache.resolve("kanban")
                    .resolve(names(cache.resolve("kanban")).get(0));
            return Files.exists(entry.resolve("lock"));
        });

        sandbox.shell("kill -INT -- -" + first.pid()).ok();

        first.finish().expect(130);
        assertFalse(Files.exists(sandbox.board()));
    }

    private Command cachingIn(Path cache, String... arguments) {
        return sandbox.kanban(arguments).env("XDG_CACHE_HOME", cache.toString());
    }

    private static List<String> names(Path folder) {
        return Stream.of(folder.toFile().list()).sorted().toList();
    }
}

package io.kanban.it.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.Cli;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Terminal;
import io.kanban.it.Io;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Flags, exit codes, JSON fields, routes, metrics and MCP tools are only ever added to. {@code release-1.tsv} holds
 * those of release 1, as {@link #main} recorded them from its build. Never edit that file.
 */
class SurfaceIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void everythingThatReleaseOneOfferedIsStillThere() {
        Surface released = Surface.parse(Io.get(() -> Files.readString(
                Path.of(SurfaceIT.class.getResource("release-1.tsv").toURI()))));

        assertEquals(List.of(), released.missingFrom(surface(Release.today(), sandbox, this::runInThisJvm)));
    }

    /** Records the surface of the distribution in the first argument, to the file in the second. */
    public static void main(String[] arguments) throws Exception {
        Release release = new Release(Path.of(arguments[0]));
        try (Sandbox sandbox = new Sandbox()) {
            Surface surface = surface(
                    release,
                    sandbox,
                    call -> release.kanban(sandbox, call.toArray(String[]::new)).run());
            Files.writeString(Path.of(arguments[1]), surface.toString());
        }
    }

    private static Surface surface(Release release, Sandbox sandbox, Function<List<String>, Result> kanban) {
        sandbox.write("tasks.jsonl", """
                {"key": "first", "shell": "echo out"}
                {"key": "second", "shell": "echo bad; exit 1", "max_attempts": 1, "after": ["first"]}
                {"key": "third", "shell": "true", "after": ["second"]}
                """);
        Surface surface = new Surface();
        CommandSurface commands = new CommandSurface(kanban, surface);
        commands.addFlags(List.of());
        commands.addAnswers();
        ServerSurface servers = new ServerSurface(release, sandbox, surface);
        servers.addRoutes();
        servers.addTools();
        return surface;
    }

    /** A JVM for each of some 150 commands would take a minute. */
    private Result runInThisJvm(List<String> call) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Cli.run(new Invocation(
                call,
                Map.of("HOME", sandbox.home().toString(), "PATH", System.getenv("PATH")),
                sandbox.dir(),
                InputStream.nullInputStream(),
                out,
                err,
                Terminal.NONE,
                BoardSource.OPENING));
        return new Result(
                String.join(" ", call),
                exit,
                out.toString(StandardCharsets.UTF_8),
                err.toString(StandardCharsets.UTF_8));
    }
}

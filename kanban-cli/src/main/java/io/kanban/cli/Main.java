package io.kanban.cli;

import io.kanban.KanbanException;
import io.kanban.cli.framework.Arguments;
import io.kanban.cli.framework.BoardChoice;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.LauncherInfo;
import io.kanban.cli.framework.NativeLibrary;
import io.kanban.cli.framework.ProcessTerminal;
import io.kanban.cli.framework.RawArguments;
import io.kanban.cli.logging.LogSetup;
import io.kanban.internal.startup.StorePreloader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * The entry point of the {@code kanban} process. Process-wide state, such as system properties and streams, is set up
 * here.
 */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(run(arguments));
    }

    /** Sets this JVM up for a command line, runs it, and returns its exit code. */
    public static int run(String... arguments) {
        // picocli would otherwise load each of these types, by reflection, to register a converter for it.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        List<String> line = RawArguments.of(arguments);
        int end = line.indexOf("--");
        LogSetup.install((end < 0 ? line : line.subList(0, end)).contains("--verbose"));
        StorePreloader.start();
        // System.out would hide a failed write.
        Invocation invocation = new Invocation(
                line,
                LauncherInfo.callerEnvironment(),
                Path.of("").toAbsolutePath(),
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                new ProcessTerminal(),
                BoardSource.OPENING);
        if (!NativeLibrary.loadIfNotCached()) {
            NativeLibrary.loadNear(boardDirectory(invocation));
        }
        return Cli.run(invocation);
    }

    /** In a read-only container, the board's directory may be the only one that can be written. */
    private static Path boardDirectory(Invocation invocation) {
        try {
            Arguments arguments = new Arguments(invocation.arguments());
            String verb = arguments.readVerb();
            arguments.readCommonOnly();
            BoardChoice choice = "init".equals(verb)
                    ? BoardChoice.toCreate(arguments.board(), invocation)
                    : BoardChoice.resolve(arguments.board(), invocation);
            return choice.directory().orElse(invocation.directory());
        } catch (KanbanException reportedByTheCommand) {
            return invocation.directory();
        }
    }
}

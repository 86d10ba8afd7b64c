package io.kanban.it.storage;

import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sqlite.util.LibraryLoaderUtil;

/** Starts JVMs from a class-data archive and an unpacked SQLite. The proofs start more than a thousand of them. */
final class QuickJvm {
    private static final Pattern LIBRARY =
            Pattern.compile(".*/(kanban-core|jdbi3|geantyref|sqlite|slf4j-api)[^/]*\\.jar");
    private static final Path FOLDER = Checkout.scratch().resolve("quick-jvm");
    private static final String ARCHIVE = "-XX:SharedArchiveFile=" + FOLDER.resolve("classes.jsa");
    private static boolean prepared;

    private QuickJvm() {}

    static synchronized Command java(Sandbox sandbox, Class<?> main, String... arguments) {
        if (!prepared) {
            Io.get(QuickJvm::prepare);
            prepared = true;
        }
        return jvm(sandbox).with(ARCHIVE, main.getName()).with(arguments);
    }

    private static Command jvm(Sandbox sandbox) {
        return sandbox.jvm(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xlog:disable",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:-PrintWarnings",
                "-XX:-FlightRecorder",
                "-Dorg.sqlite.lib.path=" + FOLDER,
                "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
                "-cp",
                libraries() + File.pathSeparator + System.getProperty("java.class.path"));
    }

    private static Path prepare() throws IOException {
        String name = LibraryLoaderUtil.getNativeLibName();
        try (InputStream in = LibraryLoaderUtil.class.getResourceAsStream(
                        LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name);
                Sandbox sandbox = new Sandbox()) {
            Files.copy(in, Files.createDirectories(FOLDER).resolve(name), StandardCopyOption.REPLACE_EXISTING);
            Background sample = jvm(sandbox)
                    .with("-XX:DumpLoadedClassList=classes", Churn.class.getName(), "board", "sample", "wal")
                    .start();
            sample.awaitOutput("completed").closeInput().finish().expect(0);
            sandbox.jvm("-Xshare:dump", "-XX:SharedClassListFile=classes", ARCHIVE, "-cp", libraries())
                    .ok();
        }
        return FOLDER;
    }

    /** An archive can be made only from jars, and they must then come first on the class path. */
    private static String libraries() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(LIBRARY.asMatchPredicate())
                .collect(Collectors.joining(File.pathSeparator));
    }
}

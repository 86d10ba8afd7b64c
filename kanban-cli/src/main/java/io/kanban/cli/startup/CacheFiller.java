package io.kanban.cli.startup;

import io.kanban.cli.framework.NativeLibrary;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.FileTrees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Fills one folder of the start-up cache, which {@code lib/cold.bash} chooses and uses. Each file is synced and then
 * renamed into place, because a JVM would crash on half an archive. If another process is already filling the folder,
 * this does nothing and the command runs without the cache.
 */
public final class CacheFiller {
    /** Marks the folder as done, even if this JVM turned out to have no class-data sharing. It names the jar. */
    private static final String FILLED = "filled";

    /** The user's command waits meanwhile, so a JVM that hangs is given up. */
    private static final int PATIENCE_MINUTES = 2;

    private static final int LAST_ORDINARY_EXIT = 128;

    private final Path folder;
    private final Path scratch;
    private final Path jar;

    private CacheFiller(Path folder, Path jar) {
        this.folder = folder;
        this.scratch = folder.resolve("scratch");
        this.jar = jar;
    }

    /** Takes the folder and the path of {@code kanban-cli.jar}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Path.of(arguments[0]);
        try (FileChannel lock =
                FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (lock.tryLock() != null && !Files.exists(folder.resolve(FILLED))) {
                new CacheFiller(folder, Path.of(arguments[1])).fill();
            }
        }
    }

    private void fill() throws IOException, InterruptedException {
        removeOutdatedNeighbours();
        FileTrees.delete(scratch);
        Files.createDirectory(scratch);
        try {
            cacheNativeLibrary();
            cacheClasses();
            publish(Files.writeString(scratch.resolve(FILLED), jar.toString()));
        } finally {
            FileTrees.delete(scratch);
        }
    }

    private void cacheNativeLibrary() throws IOException {
        if (Files.exists(folder.resolve("native"))) {
            return;
        }
        Path staged = Files.createDirectory(scratch.resolve("native"));
        Optional<Path> library = NativeLibrary.unpackAndLoad(staged);
        if (library.isPresent()) {
            FileSync.sync(library.get());
            publish(staged);
        }
    }

    /** The archive is static, because a dynamic one leaves out picocli's classes, whose format is old. */
    private void cacheClasses() throws IOException, InterruptedException {
        Path list = scratch.resolve("classes.list");
        Path archive = scratch.resolve("classes.jsa");
        Path library = folder.resolve("native");
        if (!java(
                        "-XX:DumpLoadedClassList=" + list,
                        "-Dorg.sqlite.lib.path=" + library,
                        "-Dorg.sqlite.tmpdir=" + library,
                        "-Dkanban.caller.lc_all=",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:-FlightRecorder",
                        Rehearsal.class.getName())
                || !Files.exists(list)) {
            return;
        }
        // Drop lambdas over picocli's interfaces. Archiving one links the interface, and the JVM then leaves that
        // old-format class and all its subtypes out of the archive.
        Files.write(
                list,
                Files.readAllLines(list).stream()
                        .filter(line -> !line.matches("@lambda-proxy .*picocli/.*"))
                        .toList());
        if (java("-Xshare:dump", "-XX:SharedClassListFile=" + list, "-XX:SharedArchiveFile=" + archive)
                && Files.exists(archive)) {
            publish(archive);
        }
    }

    private boolean java(String... arguments) throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-XX:TieredStopAtLevel=1",
                "-Dfile.encoding=UTF-8",
                "-cp",
                jar.toString()));
        line.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(line).directory(scratch.toFile()).inheritIO();
        // An agent or a heap size among the user's options could spoil the archive for every later start.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().keySet().removeIf(name -> name.startsWith("KANBAN_"));
        Process process = builder.start();
        if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES)) {
            process.destroyForcibly().waitFor();
            return false;
        }
        int exit = process.exitValue();
        if (exit > LAST_ORDINARY_EXIT) {
            throw new InterruptedException("stopped by a signal, so the next start tries again");
        }
        return exit == 0;
    }

    private void publish(Path staged) throws IOException {
        FileSync.sync(staged);
        Files.move(staged, folder.resolve(staged.getFileName()), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes the folders of installations that are gone, and those of earlier builds of this one. */
    private void removeOutdatedNeighbours() throws IOException {
        try (DirectoryStream<Path> neighbours = Files.newDirectoryStream(folder.resolve(".."))) {
            for (Path neighbour : neighbours) {
                try {
                    Path itsJar = Path.of(Files.readString(neighbour.resolve(FILLED)));
                    if (!Files.exists(itsJar)
                            || (itsJar.equals(jar) && !buildOf(neighbour).equals(buildOf(folder)))) {
                        FileTrees.delete(neighbour);
                    }
                } catch (IOException | UncheckedIOException inAnotherLaunchersHands) {
                    // It is being filled or removed.
                }
            }
        }
    }

    private static String buildOf(Path entry) {
        return String.valueOf(entry.getFileName()).replaceFirst("-[0-9]+$", "");
    }
}

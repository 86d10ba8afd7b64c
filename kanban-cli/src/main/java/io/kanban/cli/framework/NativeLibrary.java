package io.kanban.cli.framework;

import io.kanban.internal.files.FileTrees;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite's native library. By default the driver unpacks it into the temporary directory at each start, and a
 * killed process leaves that copy behind.
 */
public final class NativeLibrary {
    private static final String PATH = "org.sqlite.lib.path";

    private NativeLibrary() {}

    /** Where the launcher has no cached copy, loads a temporary one and removes it at once. False if no folder will do. */
    public static boolean loadIfNotCached() {
        // /tmp may be mounted noexec.
        return System.getProperty(PATH) != null
                || Stream.of(System.getProperty("java.io.tmpdir"), "/var/tmp", "/dev/shm")
                        .anyMatch(place -> loadThrough(Path.of(place)));
    }

    /** Loads a temporary copy from a folder that is about to be written anyway, or from the nearest above it. */
    public static void loadNear(Path folder) {
        Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(Files::isDirectory)
                .findFirst()
                .ifPresent(NativeLibrary::loadThrough);
    }

    private static boolean loadThrough(Path place) {
        try {
            Path folder = Files.createTempDirectory(place, "kanban");
            try {
                return unpackAndLoad(folder).isPresent() && tellDriver(folder);
            } finally {
                FileTrees.delete(folder);
            }
        } catch (IOException unusablePlace) {
            return false;
        }
    }

    private static boolean tellDriver(Path folder) throws IOException {
        System.setProperty(PATH, folder.toString());
        System.setProperty("org.sqlite.tmpdir", folder.toString());
        try {
            return SQLiteJDBCLoader.initialize();
        } catch (Exception failure) {
            throw new IOException(failure);
        }
    }

    /** The copy that was made in the folder; empty if the jar has none for this platform, or it cannot run from there. */
    public static Optional<Path> unpackAndLoad(Path folder) throws IOException {
        String name = LibraryLoaderUtil.getNativeLibName();
        Path copy = folder.resolve(name).toAbsolutePath();
        try (InputStream packed =
                SQLiteJDBCLoader.class.getResourceAsStream(LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
            if (packed == null) {
                return Optional.empty();
            }
            Files.copy(packed, copy);
            System.load(copy.toString());
            return Optional.of(copy);
        } catch (UnsatisfiedLinkError cannotRun) {
            return Optional.empty();
        }
    }
}

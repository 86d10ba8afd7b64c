package io.kanban.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Temporary folders in memory, where the machine has room for them. Tests that make thousands of commits would otherwise
 * spend most of their time waiting for syncs. The storage proofs, which are about syncs, use the disk.
 */
public final class MemoryFolders implements TempDirFactory {
    private static final Path MEMORY = Path.of("/dev/shm");
    private static final long ROOM_BYTES = 4L << 30;

    public static Path create(String prefix) throws IOException {
        return Files.isWritable(MEMORY) && MEMORY.toFile().getUsableSpace() >= ROOM_BYTES
                ? Files.createTempDirectory(MEMORY, prefix)
                : Files.createTempDirectory(prefix);
    }

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension) throws IOException {
        return create("junit");
    }
}

package io.kanban.it.storage;

import io.kanban.it.Io;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file that tells the fault library, while it runs, which write or sync to strike and how. */
public record Plan(Path file) {
    static final int EIO = 5;
    static final int ENOSPC = 28;
    public static final int KILL = -9;
    static final int STOP = -19;

    public Plan strike(int countdown, int fault, boolean lasting) {
        ByteBuffer plan = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
        plan.putInt(countdown).putInt(fault).putInt(lasting ? 1 : 0);
        return Io.get(() -> {
            try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
                out.write(plan.array());
            }
            return this;
        });
    }

    Plan disarm() {
        return strike(0, 0, false);
    }

    public boolean hasStruck() {
        return ByteBuffer.wrap(Io.get(() -> Files.readAllBytes(file))).getInt(12) != 0;
    }
}

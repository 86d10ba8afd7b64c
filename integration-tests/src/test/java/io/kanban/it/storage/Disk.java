package io.kanban.it.storage;

import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** What a board's disk holds for certain, as the fault library records it, and the power cut that leaves only that. */
final class Disk {
    private static final int BLOCK = 4096;
    private static final List<String> FILES =
            List.of("board.marker", "board.db", "board.db-wal", "board.db-journal", "board.db-shm");

    private final Sandbox sandbox;
    private Path record;

    Disk(Sandbox sandbox) throws IOException {
        this.sandbox = sandbox;
        startRecord();
    }

    Command attach(Command command, Plan plan) {
        return Faults.inject(sandbox, command, plan).env("FAULT_DISK", record.toString());
    }

    /**
     * Call it once every process is dead. Returns a copy of the board to examine, so that the board itself is left for
     * the next writers to recover.
     *
     * @param luck null to drop every unsynced write; else it picks the blocks that reached the disk all the same
     */
    Path cutPower(Random luck) throws IOException {
        Map<String, byte[]> survivors = new HashMap<>();
        for (String line : Files.readAllLines(record.resolve("names"))) {
            String[] nameAndInode = line.split(" ", -1);
            Path synced = record.resolve(nameAndInode[1] + ".synced");
            byte[] certain = Files.exists(synced) ? Files.readAllBytes(synced) : new byte[0];
            byte[] written = Files.readAllBytes(record.resolve(nameAndInode[1] + ".live"));
            survivors.put(nameAndInode[0], luck == null ? certain : mix(certain, written, luck));
        }
        Path copy = Files.createTempDirectory(sandbox.dir(), "after-cut");
        for (String name : FILES) {
            Files.deleteIfExists(sandbox.board().resolve(name));
            if (survivors.containsKey(name)) {
                Files.write(sandbox.board().resolve(name), survivors.get(name));
                Files.write(copy.resolve(name), survivors.get(name));
            }
        }
        startRecord();
        return copy;
    }

    private static byte[] mix(byte[] certain, byte[] written, Random luck) {
        byte[] mixed = Arrays.copyOf(certain, luck.nextBoolean() ? written.length : certain.length);
        int shared = Math.min(mixed.length, written.length);
        for (int at = 0; at < shared; at += BLOCK) {
            if (luck.nextBoolean()) {
                System.arraycopy(written, at, mixed, at, Math.min(BLOCK, shared - at));
            }
        }
        return mixed;
    }

    /** Whatever is there now is on the disk. */
    private void startRecord() throws IOException {
        record = Files.createTempDirectory(sandbox.dir(), "disk");
        List<String> names = new ArrayList<>();
        for (String name : FILES) {
            Path file = sandbox.board().resolve(name);
            if (Files.exists(file)) {
                Object inode = Files.getAttribute(file, "unix:ino");
                Files.copy(file, record.resolve(inode + ".synced"));
                Files.createLink(record.resolve(inode + ".live"), file);
                names.add(name + " " + inode);
            }
        }
        Files.write(record.resolve("names"), names);
    }
}

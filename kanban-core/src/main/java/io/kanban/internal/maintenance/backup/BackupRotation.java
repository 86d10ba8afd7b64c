package io.kanban.internal.maintenance.backup;

import io.kanban.Backup;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.text.Sizes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes a board's automatic backups and deletes the oldest. Their order comes from a number in the file's name, so it
 * stays right if the clock is changed.
 */
public final class BackupRotation {
    private static final Pattern NAME = Pattern.compile("auto-(\\d{1,18})-\\w+\\.backup");
    private static final long SPARE_BYTES = 64 << 20;

    private final BoardFiles files;
    private final Path folder;
    private final Duration patience;

    public BackupRotation(BoardFiles files, Path folder, Duration patience) {
        this.folder = folder;
        this.files = files;
        this.patience = patience;
    }

    /** See {@link io.kanban.internal.spi.MaintenanceInternals#rotateBackups}. */
    public Optional<Backup> rotate(Duration interval, int keep, long now, long lastEvent) {
        try {
            NavigableMap<Long, Path> existing = existing();
            Optional<BackupTrailer> newest = existing.isEmpty()
                    ? Optional.empty()
                    : BackupTrailer.read(existing.lastEntry().getValue());
            if (newest.isPresent()
                    && (newest.get().lastEvent() == lastEvent
                            || Math.abs(now - newest.get().takenAt()) < interval.toMillis())) {
                return Optional.empty();
            }
            FileOperations.createPrivateDirectories(folder);
            requireRoom();
            long number = existing.isEmpty() ? 1 : existing.lastKey() + 1;
            Backup backup = new Backups(files, patience)
                    .take(folder.resolve("auto-" + number + "-" + FileOperations.stamp(now) + ".backup"), now);
            prune(List.copyOf(existing.descendingMap().values()), keep - 1, backup);
            return Optional.of(backup);
        } catch (IOException failed) {
            throw FileOperations.explain("rotate the backups", failed);
        }
    }

    /** Takes a backup into the same folder, under a name that rotation never removes and that replaces no other. */
    public Backup takeLasting(String name, long now) {
        try {
            FileOperations.createPrivateDirectories(folder);
            requireRoom();
        } catch (IOException failed) {
            throw FileOperations.explain("write a backup into " + folder, failed);
        }
        String stamped = name + "-" + FileOperations.stamp(now);
        Path file = folder.resolve(stamped + ".backup");
        for (int i = 2; Files.exists(file); i++) {
            file = folder.resolve(stamped + "-" + i + ".backup");
        }
        return new Backups(files, patience).write(file, now);
    }

    /**
     * Deletes the older backups, once the new one has been verified. If the new one lacks attachments, the newest backup
     * that has them all is kept as well.
     */
    private static void prune(List<Path> newestFirst, int keep, Backup fresh) throws IOException {
        boolean haveGood = fresh.missingAttachments().isEmpty();
        for (int i = 0; i < newestFirst.size(); i++) {
            Path file = newestFirst.get(i);
            if (!haveGood
                    && BackupTrailer.read(file)
                            .filter(trailer -> trailer.missing() == 0)
                            .isPresent()
                    && BackupTrailer.isIntact(file)) {
                haveGood = true;
            } else if (i >= keep) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** A backup that filled the board's own disk would stop the work that it is there to protect. */
    private void requireRoom() throws IOException {
        long needed = FileOperations.size(files.database())
                + FileTrees.size(files.boardLocation().attachments())
                + SPARE_BYTES;
        long free = folder.toFile().getUsableSpace();
        if (free < needed) {
            throw new TryLaterException(
                    "disk_full",
                    "no backup was made: it needs " + Sizes.format(needed) + ", and " + Sizes.format(free) + " is free",
                    "Free some space.");
        }
    }

    private NavigableMap<Long, Path> existing() {
        NavigableMap<Long, Path> found = new TreeMap<>();
        for (Path file : FileOperations.list(folder)) {
            Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
            if (name.matches()) {
                found.put(Long.parseLong(name.group(1)), file);
            }
        }
        return found;
    }
}

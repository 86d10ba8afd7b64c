package io.kanban.internal.store.sqlite.files;

import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.spi.BoardLocation;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The layout of a board's directory. */
public final class BoardFiles {
    private static final String MARKER_TEXT = "A kanban board lives in this directory. Its data is in board.db.\n";

    private final Path directory;
    private final Path database;

    public BoardFiles(Path directory) {
        this.directory = directory.toAbsolutePath();
        this.database = this.directory.resolve("board.db");
    }

    public Path directory() {
        return directory;
    }

    public Path database() {
        return database;
    }

    public Path wal() {
        return directory.resolve("board.db-wal");
    }

    public Path shm() {
        return directory.resolve("board.db-shm");
    }

    public Path journal() {
        return directory.resolve("board.db-journal");
    }

    /** The database and its sidecars, whether or not they exist. */
    public List<Path> databaseFiles() {
        return List.of(database, wal(), shm(), journal());
    }

    /** Says that a board lives here, so that a lost database is never taken for a board yet to be created. */
    public Path marker() {
        return directory.resolve("board.marker");
    }

    public Path quarantine() {
        return directory.resolve("quarantine");
    }

    /** Holds one directory for each time that damage was found. */
    public Path evidence() {
        return directory.resolve("evidence");
    }

    public BoardLocation boardLocation() {
        return new BoardLocation(directory.toString(), directory, BoardLocation.ONLY_HOST, false, null);
    }

    public Path openLock() {
        return directory.resolve("open.lock");
    }

    public Path writeLock() {
        return directory.resolve("write.lock");
    }

    /** Alone in its directory, because only whole directories can be watched. */
    public Path wakeSignal() {
        return directory.resolve("wake").resolve("signal");
    }

    /** Whether a board lives here, sound or not. */
    public boolean exists() {
        return marker().toFile().exists()
                || database.toFile().length() > 0
                || wal().toFile().length() > 0;
    }

    /** Throws {@link NotFoundException} if no board lives here, or the reason why that cannot be known. */
    public void requireBoard() {
        if (exists()) {
            return;
        }
        try {
            if (!directory.toFile().isFile()) {
                Files.readAttributes(marker(), BasicFileAttributes.class);
                return;
            }
        } catch (NoSuchFileException absent) {
            // Reported below.
        } catch (IOException hidden) {
            throw SqliteErrors.of(this, hidden);
        }
        throw new NotFoundException(
                "no_board", "there is no board at " + directory, "Create one with `" + command("init") + "`.");
    }

    /** Before each connection: SQLite would take an empty file for a new database, and delete the WAL beside it. */
    public void requireDatabase() {
        if (Files.isSymbolicLink(database)) {
            // The sidecars would lie beside its target, and the locks and the quarantine marker here.
            throw new BoardUnusableException(
                    "unusable", database + " is a symbolic link", "Move the whole directory, and link to that.");
        }
        File file = database.toFile();
        if (!file.isFile()) {
            requireBoard();
            // No quarantine: there is no evidence to keep, and putting the file back is the whole repair.
            throw Quarantine.error(this, "board.db is missing", null);
        }
        if (file.length() == 0) {
            requireBoard();
            throw new DetectedDamage("board.db is empty");
        }
    }

    /** Before a board is made here: it would take a folder of the same name for its own, and gc would empty it. */
    public void refuseOthersFolders() {
        for (Path folder : folders()) {
            String[] entries = folder.toFile().list();
            // Asked last, because a rival may have made the board and used it meanwhile.
            if (entries != null && entries.length > 0 && !holdsOnlySparedRepositories(folder) && !exists()) {
                throw new InvalidInputException(
                        "file_exists",
                        "cannot make a board in " + directory + ": " + folder + " is there already, and is not empty",
                        "Give the board a directory of its own.");
            }
        }
    }

    /** The highest task id that has a workspace here, or 0. A new board numbers its tasks past what an old one left. */
    public long lastWorkspace() throws IOException {
        List<Long> ids = NumberedFiles.in(boardLocation().workspaces(), "");
        return ids.isEmpty() ? 0 : ids.get(ids.size() - 1);
    }

    /** {@code git clean} removes a board but for the workspaces that hold a repository. Without their records gc leaves them alone. */
    private boolean holdsOnlySparedRepositories(Path folder) {
        File[] entries = folder.toFile().listFiles();
        return folder.equals(boardLocation().workspaces())
                && entries != null
                && Stream.of(entries)
                        .allMatch(entry -> entry.getName().matches("\\d{1,15}") && holdsRepository(entry.toPath()));
    }

    private static boolean holdsRepository(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            return Files.exists(directory.resolve(".git")) || files.anyMatch(file -> file.endsWith(".git"));
        } catch (IOException | UncheckedIOException unreadable) {
            return false;
        }
    }

    private List<Path> folders() {
        BoardLocation boardLocation = boardLocation();
        return List.of(
                boardLocation.logs(),
                boardLocation.runState(),
                boardLocation.workspaces(),
                boardLocation.attachments(),
                boardLocation.backups());
    }

    /** Keeps git from committing the board, or cleaning it away without {@code -x}. Only for a directory that holds nothing else. */
    public void hideFromGit() throws IOException {
        Path rules = directory.resolve(".gitignore");
        if (createPrivateFile(rules)) {
            Files.writeString(rules, "*\n");
        }
    }

    /** Adds the folders and the marker around a database that is already in place, and syncs the directory. */
    public void complete() throws IOException {
        BoardLocation boardLocation = boardLocation();
        for (Path folder : folders()) {
            createPrivateDirectory(folder);
        }
        createPrivateDirectory(directory.resolve("wake"));
        for (Path file : List.of(boardLocation.dispatcherLock(), openLock(), writeLock(), wakeSignal())) {
            createPrivateFile(file);
        }
        // The database's name must be on disk first: a marker without it means damage.
        FileSync.sync(directory);
        if (createPrivateFile(marker())) {
            Files.writeString(marker(), MARKER_TEXT);
            FileSync.sync(directory);
        }
    }

    /** A command line for this board, to show in a hint. */
    public String command(String arguments) {
        String path = directory.toString();
        boolean plain = path.chars().allMatch(c -> Character.isLetterOrDigit(c) || "/._-+".indexOf(c) >= 0);
        return "kanban --board " + (plain ? path : "'" + path.replace("'", "'\\''") + "'") + " " + arguments;
    }

    public static void createPrivateDirectory(Path path) throws IOException {
        Files.createDirectories(path, OwnerOnly.DIRECTORY);
    }

    /** Returns false if the file exists, without opening it: closing it again would drop this process's locks. */
    public static boolean createPrivateFile(Path path) throws IOException {
        try {
            Files.createFile(path, OwnerOnly.FILE);
            return true;
        } catch (FileAlreadyExistsException exists) {
            return false;
        }
    }

    /** Null if there is no such file. */
    static @Nullable BasicFileAttributes stat(Path path) throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException absent) {
            return null;
        }
    }
}

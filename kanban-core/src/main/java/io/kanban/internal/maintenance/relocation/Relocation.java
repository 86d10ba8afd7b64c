package io.kanban.internal.maintenance.relocation;

import io.kanban.KanbanException;
import io.kanban.internal.maintenance.support.LiveDatabase;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.slf4j.LoggerFactory;

/**
 * Notices that a project was moved or copied together with its {@code .kanban}, and rewrites the stored directories
 * that lay inside the project. The new place is written last, so the next process to open the board finishes what a crash cut short.
 *
 * <p>This runs whenever a board is opened. The package therefore uses fluent Jdbi and no DAO, because loading
 * SqlObject adds more than 100 ms to a command's start.
 */
public final class Relocation {
    private static final String PROJECT_BOARD = ".kanban";

    private final Store store;
    private final Duration patience;
    private final Consumer<String> notices;

    public Relocation(Store store, Duration patience, Consumer<String> notices) {
        this.store = store;
        this.patience = patience;
        this.notices = notices;
    }

    /** For any process that opens the board. A failure is left to the dispatcher, which starts nothing until it passes. */
    public void onOpen() {
        try {
            follow(false);
        } catch (IOException | KanbanException | InvalidPathException failed) {
            LoggerFactory.getLogger(Relocation.class)
                    .debug("cannot tell whether {} has moved", store.boardLocation(), failed);
        }
    }

    /** For the holder of the dispatcher's lock, before it starts a task. */
    public void beforeDispatch() throws IOException {
        follow(true);
    }

    private void follow(boolean dispatching) throws IOException {
        if (store.boardLocation().spansHosts()) {
            return;
        }
        Path board = store.boardLocation().stateDirectory().toRealPath();
        Optional<BoardPlace> recorded = BoardPlace.read(board);
        List<Path> formerProjects = recorded.map(BoardPlace::formerProjects).orElse(List.of());
        BoardPlace now = BoardPlace.of(board, formerProjects);
        if (recorded.isEmpty() || !recorded.get().isSameAs(now)) {
            // The drafts of field files are named by pid, so the threads of one process take turns.
            synchronized (Relocation.class) {
                update(now, BoardPlace.read(board), dispatching);
            }
        }
    }

    private void update(BoardPlace now, Optional<BoardPlace> recorded, boolean dispatching) throws IOException {
        Path board = now.board();
        List<Path> formerProjects = recorded.map(BoardPlace::formerProjects).orElse(List.of());
        Optional<Path> former =
                recorded.isPresent() ? Optional.of(recorded.get().board()) : inferredBoard(board);
        List<FolderMove> moves = new ArrayList<>();
        Set<Path> projects = new LinkedHashSet<>(formerProjects);
        if (former.isPresent() && !former.get().equals(board)) {
            // A container may see the board under another path. The dispatcher's view counts, since it runs the tasks.
            if (isSecondMount(former.get(), board)
                    || (!dispatching
                            && DispatcherLock.status(store.boardLocation().dispatcherLock())
                                    .isHeld())) {
                return;
            }
            moves.add(new FolderMove(former.get(), board));
            boolean copied = isOriginal(former.get(), board);
            if (projectCameAlong(former.get(), board, copied, recorded)) {
                moves.add(new FolderMove(parent(former.get()), parent(board)));
                projects.add(parent(former.get()));
            }
            if (copied) {
                forgetWorkersOfOriginal(new MoveEvent(moves.get(0)));
            }
        } else if (recorded.isPresent() && !recorded.get().databaseInode().equals(now.databaseInode())) {
            projectOfBackup(parent(board), formerProjects)
                    .filter(project -> !project.equals(parent(board)))
                    .ifPresent(project -> moves.add(new FolderMove(project, parent(board))));
        }
        if (!moves.isEmpty()) {
            MovedWorktrees.reconnect(board.resolve("workspaces"), moves);
            rewrite(moves);
        }
        projects.remove(parent(board));
        BoardPlace.of(board, List.copyOf(projects)).write();
    }

    /**
     * Where the project was when a restored database was saved, which its oldest directory shows. Later directories
     * may name a former place on purpose.
     */
    private Optional<Path> projectOfBackup(Path project, List<Path> formerProjects) {
        if (formerProjects.isEmpty()) {
            return Optional.empty();
        }
        return store.read(StoredDirectories::all).stream()
                .flatMap(Relocation::path)
                .flatMap(directory -> Stream.concat(Stream.of(project), formerProjects.stream())
                        .filter(place -> directory.startsWith(place)
                                || FolderMove.resolved(directory).startsWith(place))
                        .max(Comparator.comparingInt(Path::getNameCount))
                        .stream())
                .findFirst();
    }

    private Optional<Path> inferredBoard(Path board) throws IOException {
        Path project = parent(board);
        if (!board.endsWith(PROJECT_BOARD)
                || isHome(project)
                || store.read(StoredDirectories::first).stream()
                        .flatMap(Relocation::path)
                        .anyMatch(first -> first.startsWith(project))) {
            return Optional.empty();
        }
        List<Path> directories = store.read(StoredDirectories::all).stream()
                .flatMap(Relocation::path)
                .map(FolderMove::resolved)
                .distinct()
                .toList();
        return FormerProject.of(project, directories, folder -> isOriginal(folder.resolve(PROJECT_BOARD), board))
                .map(folder -> folder.resolve(PROJECT_BOARD));
    }

    private void rewrite(List<FolderMove> moves) {
        Map<String, String> replacements = new HashMap<>();
        for (String stored : store.read(StoredDirectories::all)) {
            path(stored).forEach(path -> {
                Path moved = FolderMove.follow(moves, path);
                if (!moved.equals(path)) {
                    replacements.put(stored, moved.toString());
                }
            });
        }
        MoveEvent event = new MoveEvent(moves.get(0));
        boolean applied = store.write(board -> {
            if (event.isRecorded(board)) {
                return false;
            }
            StoredDirectories.replace(board, replacements);
            event.record(board);
            return true;
        });
        if (applied && !replacements.isEmpty()) {
            FolderMove widest = moves.get(moves.size() - 1);
            notices.accept(
                    "the board was moved or copied, so what ran in " + widest.from() + " runs in " + widest.to());
        }
    }

    /**
     * The workers that ran when the copy was made are the original's. The copy forgets how to find them, or its
     * dispatcher would wait for them and signal them. Once the copy is recorded, any worker may be its own.
     */
    private void forgetWorkersOfOriginal(MoveEvent copy) throws IOException {
        for (long runId : store.read(board -> copy.isRecorded(board)
                ? List.<Long>of()
                : board.handle()
                        .createQuery("SELECT id FROM runs WHERE holding = 1 AND dispatched = 1")
                        .mapTo(long.class)
                        .list())) {
            RunFile file = RunFile.of(store.boardLocation().runState(), runId);
            if (file.read().map(contents -> contents.current().exit()).isEmpty()) {
                String token = UUID.randomUUID().toString();
                store.write(board -> board.handle()
                        .createUpdate("UPDATE runs SET token = :token, process = NULL WHERE id = :id")
                        .bind("token", token)
                        .bind("id", runId)
                        .execute());
                Files.deleteIfExists(file.path());
            }
        }
    }

    /** Whether another directory holds a board with this one's id. */
    private boolean isOriginal(Path other, Path board) {
        BoardFiles files = new BoardFiles(other);
        if (!files.exists() || FolderMove.resolved(other).equals(board)) {
            return false;
        }
        try (LiveDatabase original = new LiveDatabase(files, patience)) {
            return original.call(Relocation::boardId).equals(store.read(own -> boardId(own.handle())));
        } catch (KanbanException unreadable) {
            return false;
        }
    }

    private static Optional<String> boardId(Handle handle) {
        return handle.createQuery("SELECT board_id FROM board")
                .mapTo(String.class)
                .findFirst();
    }

    /** False if only the board's own directory was taken elsewhere. */
    private static boolean projectCameAlong(Path former, Path board, boolean copied, Optional<BoardPlace> recorded)
            throws IOException {
        Path project = parent(former);
        if (!former.endsWith(PROJECT_BOARD) || !board.endsWith(PROJECT_BOARD) || isHome(project)) {
            return false;
        } else if (!Files.isDirectory(project) || Files.isSameFile(project, parent(board))) {
            return true;
        } else if (isHome(parent(board))) {
            return false;
        } else if (copied) {
            return true;
        }
        // The old folder is still the project if it holds more than a board, a link to one, or the way to the new
        // place.
        boolean sameFolder = recorded.map(BoardPlace::parentInode).equals(Optional.of(BoardPlace.inode(project)));
        try (Stream<Path> entries = Files.list(project)) {
            return !sameFolder || entries.allMatch(entry -> entry.equals(former) || board.startsWith(entry));
        }
    }

    private static boolean isSecondMount(Path former, Path board) throws IOException {
        return Files.exists(former) && former.toRealPath().equals(former) && Files.isSameFile(former, board);
    }

    /** The board in the home directory serves every folder that has none, so that directory is no project. */
    private static boolean isHome(Path folder) {
        return path(System.getenv().getOrDefault("HOME", ""))
                .map(FolderMove::resolved)
                .anyMatch(folder::equals);
    }

    private static Path parent(Path board) {
        return board.resolve("..").normalize();
    }

    /** Nothing if the text is no absolute path here, as under a locale that cannot spell it. */
    private static Stream<Path> path(String text) {
        try {
            return Stream.of(Path.of(text)).filter(Path::isAbsolute);
        } catch (InvalidPathException unspellable) {
            return Stream.empty();
        }
    }
}

package io.kanban.cli.framework;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.TaskQuery;
import io.kanban.format.Failure;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a running command works with: the common options, the board, and stdout and stderr. */
public final class CommandContext {
    private final Invocation invocation;
    private final Arguments arguments;
    private final Output out;
    private final Output err;
    private @Nullable BoardChoice choice;
    private @Nullable Board board;
    private boolean writes;
    private @Nullable List<String> heldNotices;

    public CommandContext(Invocation invocation, Arguments arguments) {
        this.invocation = invocation;
        this.arguments = arguments;
        this.out = Output.stdout(invocation);
        this.err = Output.stderr(invocation);
    }

    public Invocation invocation() {
        return invocation;
    }

    public boolean json() {
        return arguments.json();
    }

    public boolean verbose() {
        return arguments.verbose();
    }

    /** For a verb that {@link Subcommand#takesCommand takes one}: the words after {@code --}, or null if there was no {@code --}. */
    public @Nullable List<String> command() {
        return arguments.command();
    }

    /** Stdout, which is for data only. */
    public Output out() {
        return out;
    }

    /** Stderr, for notices and progress. */
    public Output err() {
        return err;
    }

    /** Tells the user something on stderr, escaped. Under {@code --json} it is {@code {"notice":…}}. */
    public synchronized void notice(String message) {
        if (heldNotices != null) {
            heldNotices.add(message);
        } else if (json()) {
            err.json(object -> Json.notice(object, message));
        } else {
            err.line(err.style().yellow("kanban:") + " " + SafeText.block(message));
        }
    }

    /** Keeps notices back from now on. They are lost unless {@link #releaseNotices} is called. */
    public synchronized void holdNotices() {
        heldNotices = new ArrayList<>();
    }

    public synchronized void releaseNotices() {
        List<String> held = heldNotices;
        heldNotices = null;
        if (held != null) {
            held.forEach(this::notice);
        }
    }

    /** Prints an error without throwing, and returns its exit code. */
    public int fail(Failure failure) {
        FailurePrinter.print(failure, err, json(), null);
        return failure.exit();
    }

    /** Which board is meant. It opens nothing. */
    public BoardChoice choice() {
        if (choice == null) {
            choice = BoardChoice.resolve(arguments.board(), invocation);
        }
        return choice;
    }

    /** Like {@link #choice}, for a command that makes a board: with none named it is {@code ./.kanban}. */
    public BoardChoice choiceToCreate() {
        choice = BoardChoice.toCreate(arguments.board(), invocation);
        return choice;
    }

    /** The board, for a command that only reads. It is closed when the command ends. */
    public Board board() {
        return board != null ? board : obtain(opener(), false);
    }

    /** The board, for a command that changes it. This creates {@code ~/.kanban}, so check the input first. */
    public Board boardToWrite() {
        writes = true;
        if (board != null) {
            return board;
        }
        boolean atHome = choice().rule() == BoardChoice.Rule.HOME;
        boolean isNew = atHome && Files.notExists(Path.of(choice().location(), "board.db"));
        Board obtained = obtain(opener(), atHome);
        if (isNew) {
            // Say so even without a terminal: a script may be here only because its project's board was removed.
            notice("made a new board at " + choice() + ", because there is no .kanban at or above "
                    + invocation.directory() + "; `kanban init` gives a project its own");
        }
        return obtained;
    }

    /** Creates a board in this directory, and makes it the command's board, whichever the caller chose. */
    public void useOwnBoard(Path directory) {
        choice = new BoardChoice(directory.toString(), BoardChoice.Rule.FLAG);
        obtain(opener(), true);
    }

    /** The board, opened with options added to {@link #opener()}. It is closed when the command ends. */
    public Board obtain(BoardOpener opener, boolean create) {
        releaseBoard();
        board = invocation.boards().obtain(choice(), opener, create);
        return board;
    }

    /** Prepares to open the chosen board with this invocation's variables, and its notices on stderr. */
    public BoardOpener opener() {
        return Kanban.at(choice().location())
                .environment(invocation.environment())
                .notices(this::notice);
    }

    /** The board's time. */
    public Instant now() {
        return BoardInternals.of(board()).now();
    }

    /** The id of the task that an id or a key names. Only a key is looked up. */
    public long id(String idOrKey) {
        return Checks.isId(idOrKey)
                ? Checks.id(idOrKey)
                : board().tasks().get(Checks.reference("ID", idOrKey)).id();
    }

    /** The ids of several tasks, in the order given and each once. */
    public List<Long> ids(List<String> idsOrKeys) {
        return idsOrKeys.stream().map(this::id).distinct().toList();
    }

    /** Resolves a path argument against the caller's directory. {@code name} names the argument in errors. */
    public Path path(String name, String given) {
        if (given.isEmpty()) {
            throw Checks.invalid(name + " is empty");
        }
        if (given.matches("(?is)postgres(ql)?://.*")) {
            // Do not quote it in the error: once turned into a path, its password would no longer be recognised and
            // hidden.
            throw Checks.invalid(name + " must be a path, not a URL");
        }
        try {
            return BoardChoice.absolute(invocation, given);
        } catch (InvalidPathException bad) {
            throw Checks.invalid(name + " is not a usable path: " + bad.getReason());
        }
    }

    /** The safe way to open a file that the user named. */
    public FileArguments files() {
        return new FileArguments(this);
    }

    /** The caller's process, if a dispatcher runs this command for it. */
    public Optional<Launcher> launcher() {
        return Optional.ofNullable(invocation.launcher());
    }

    /**
     * Leaves the command to a JVM of its own, if a dispatcher is running it. Call this before any change, where the work
     * is long, or needs the caller's variables, programs or process.
     */
    public void requireOwnProcess() {
        launcher().ifPresent(Launcher::startJvm);
    }

    /** Like {@link #requireOwnProcess}, if the query has many matches. Returns the query. */
    public TaskQuery fewOrOwnProcess(TaskQuery query) {
        if (invocation.launcher() != null
                && board().tasks()
                                .list(query.toBuilder()
                                        .limit(Launcher.MOST_TASKS + 1)
                                        .build())
                                .count()
                        > Launcher.MOST_TASKS) {
            requireOwnProcess();
        }
        return query;
    }

    public boolean writes() {
        return writes;
    }

    /** Closes the board early. A later {@link #board} opens it again. */
    public void releaseBoard() {
        Board held = board;
        board = null;
        if (held != null) {
            invocation.boards().release(held);
        }
    }
}

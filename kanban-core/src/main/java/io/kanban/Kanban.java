package io.kanban;

import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.internal.store.schema.FormatScripts;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * The entry point.
 *
 * <pre>{@code
 * try (Board board = Kanban.openOrCreate(Path.of(".kanban"))) {
 *     board.tasks().create(NewTask.titled("resize").lane("images").payload("cat.png").build());
 * }
 * }</pre>
 */
public final class Kanban {
    private Kanban() {}

    /**
     * Opens the board in a directory.
     *
     * @throws NotFoundException if there is none
     */
    public static Board open(Path directory) {
        Required.argument("directory", directory);
        return at(directory).open();
    }

    /** Opens the board at a {@code postgresql://} URL, or in a directory. */
    public static Board open(String location) {
        Required.argument("location", location);
        return at(location).open();
    }

    /** Opens a PostgreSQL board through the caller's own pool, which closing the board leaves open. */
    public static Board open(DataSource dataSource) {
        Required.argument("dataSource", dataSource);
        return at(dataSource).open();
    }

    /** Opens the board in a directory, creating it if there is none. Several processes may do this at once. */
    public static Board openOrCreate(Path directory) {
        Required.argument("directory", directory);
        return at(directory).openOrCreate();
    }

    /** Opens the board at a {@code postgresql://} URL or in a directory, creating it if there is none. */
    public static Board openOrCreate(String location) {
        Required.argument("location", location);
        return at(location).openOrCreate();
    }

    /** Prepares to open a file board with options. */
    public static BoardOpener at(Path directory) {
        Required.argument("directory", directory);
        return new BoardOpener(new BoardAddress.Directory(directory.toAbsolutePath()));
    }

    /** Prepares to open a board at a {@code postgresql://} URL, or in a directory, with options. */
    public static BoardOpener at(String location) {
        Required.argument("location", location);
        return new BoardOpener(BoardAddress.parse(location));
    }

    /** Prepares to open a PostgreSQL board in the schema {@code kanban}, with options. */
    public static BoardOpener at(DataSource dataSource) {
        Required.argument("dataSource", dataSource);
        return at(dataSource, "kanban");
    }

    /** Prepares to open a PostgreSQL board in a schema, with options. */
    public static BoardOpener at(DataSource dataSource, String schema) {
        Required.argument("dataSource", dataSource);
        Required.argument("schema", schema);
        return new BoardOpener(new BoardAddress.Pool(dataSource, schema));
    }

    /**
     * Copies a whole board, with its ids and history, into an empty one of either kind. The copy is of one instant, and
     * commits only once it is verified. The source stays as it is.
     *
     * @throws ConflictException if the target has been used, or a dispatcher's workers are running on the source
     */
    public static BoardCopy copy(Board source, Board target) {
        Required.argument("source", source);
        Required.argument("target", target);
        return Boards.copy(source, target);
    }

    /**
     * The SQL that creates a board in this PostgreSQL schema, for a migration tool such as Flyway. It must run in one
     * transaction. A program that then opens the board needs no right to create anything.
     */
    public static String ddl(String schema) {
        Required.argument("schema", schema);
        return FormatScripts.newServerBoard(ServerUrl.checkSchema(schema), Store.FORMAT);
    }

    /** Opens the board that {@code KANBAN_BOARD} names, as it does for a worker that the dispatcher started. */
    public static Board fromEnvironment() {
        String location = System.getenv("KANBAN_BOARD");
        if (location == null || location.isBlank()) {
            throw new NotFoundException(
                    "no_board", "KANBAN_BOARD is not set", "Set it, or run this program under `kanban dispatch`.");
        }
        return open(location);
    }

    /** The claim that the dispatcher gave this process in {@code KANBAN_TASK} and {@code KANBAN_TOKEN}. */
    public static Optional<ClaimRef> currentClaim() {
        String task = System.getenv("KANBAN_TASK");
        String token = System.getenv("KANBAN_TOKEN");
        if (task == null || token == null) {
            return Optional.empty();
        }
        if (!Checks.isId(task)) {
            throw Checks.invalid("KANBAN_TASK is '" + task + "', which is not a task id");
        }
        return Optional.of(ClaimRef.of(Checks.id(task), token));
    }
}

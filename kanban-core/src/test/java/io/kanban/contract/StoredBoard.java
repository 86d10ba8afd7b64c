package io.kanban.contract;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.backend.Stores;
import io.kanban.internal.store.dao.UpgradeDao;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.testing.AddedColumns;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A test's own copy of the board that is kept for a format, in a directory or in a schema of the common cluster. */
public final class StoredBoard {
    /** Soon after the fixtures were written: their claims are still open, and their dispatcher has fallen silent. */
    public static final Instant NOW = FormatOneContract.WRITTEN.plusSeconds(60);

    private static final List<String> DUMPED_SCHEMAS = List.of("format_one", "format_two");

    private final Path home;
    private final String location;
    private final String schema;
    private final List<String> notices = new CopyOnWriteArrayList<>();

    private StoredBoard(Path home, String database) throws IOException {
        this.home = home;
        schema = database.equals("file") ? null : PostgresCluster.shared().newSchema();
        location = schema == null
                ? Files.createTempDirectory(home, "project")
                        .toRealPath()
                        .resolve("board")
                        .toString()
                : PostgresCluster.shared().url(schema);
    }

    /** A place that holds no board yet. The database is {@code file} or {@code postgres}. */
    public static StoredBoard absent(String database, Path home) throws IOException {
        return new StoredBoard(home, database);
    }

    public static StoredBoard empty(int format, String database, Path home) throws IOException {
        StoredBoard board = absent(database, home);
        Stores.open(new OpenSettings(
                                BoardAddress.parse(board.location),
                                true,
                                null,
                                Duration.ofMinutes(1),
                                null,
                                board.environment(),
                                board.notices::add)
                        .inFormat(format))
                .close();
        return board;
    }

    public static StoredBoard of(int format, String database, Path home) throws IOException {
        StoredBoard board = absent(database, home);
        if (board.schema != null) {
            PostgresCluster.shared()
                    .query(Files.readString(resource("postgres/format-" + format + ".dump.sql"))
                            .replace(dumpedSchema(format), board.schema));
            return board;
        }
        Path fixture = resource("sqlite/format-" + format);
        try (Stream<Path> paths = Files.walk(fixture)) {
            for (Path path : paths.toList()) {
                Files.copy(path, board.directory().resolve(fixture.relativize(path)));
            }
        }
        return board;
    }

    /** The name that the board's schema has in the dump of this format. */
    static String dumpedSchema(int format) {
        return DUMPED_SCHEMAS.get(format - 1);
    }

    public static int format(Board board) {
        return Boards.storeOf(board).read(Transaction::format);
    }

    public static List<UpgradeDao.UpgradeRow> upgrades(Board board) {
        return Boards.storeOf(board)
                .read(transaction -> transaction.dao(UpgradeDao.class).all());
    }

    /** Every row of the tables that hold the users' work in format 1, without what differs between hosts and databases. */
    public static List<String> contents(Board board) {
        return Tables.of(1).stream()
                .filter(table -> table.kind() == Table.Kind.CONTENT)
                .flatMap(table -> Boards.storeOf(board)
                        .<List<Map<String, Object>>>read(transaction -> transaction
                                .handle()
                                .createQuery("SELECT * FROM " + table.name())
                                .mapToMap()
                                .list())
                        .stream()
                        .map(row -> {
                            Map<String, Object> values = new TreeMap<>(row);
                            values.keySet().removeAll(Set.of("content", "host_id", "workspace_host"));
                            values.entrySet()
                                    .removeIf(
                                            each -> AddedColumns.isUnset(table.name(), each.getKey(), each.getValue()));
                            return table.name() + values;
                        }))
                .sorted()
                .toList();
    }

    public String location() {
        return location;
    }

    public Path directory() {
        return Path.of(location);
    }

    public String schema() {
        return schema;
    }

    public List<String> notices() {
        return notices;
    }

    public BoardOpener opener() {
        return opener(location);
    }

    /** The same, through another address of the board. */
    public BoardOpener opener(String address) {
        return Kanban.at(address)
                .environment(environment())
                .notices(notices::add)
                .actor("ada")
                .clock(Clock.fixed(NOW, ZoneOffset.UTC));
    }

    /** The SQL that defines the board's tables, indexes and triggers, without its comments and layout. */
    public List<String> definition() throws IOException {
        if (schema != null) {
            return PostgresCluster.shared()
                    .dump(schema, "--schema-only")
                    .replace(schema, "board")
                    .lines()
                    .toList();
        }
        try (Board board = opener().open()) {
            return Boards.storeOf(board)
                    .read(transaction -> transaction
                            .handle()
                            .createQuery("SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name")
                            .mapTo(String.class)
                            .map(sql -> sql.replaceAll("--.*", "").replaceAll("\\s+", " "))
                            .list());
        }
    }

    private Map<String, String> environment() {
        return Map.of("HOME", home.toString());
    }

    private static Path resource(String name) throws IOException {
        try {
            return Path.of(Store.class.getResource(name).toURI());
        } catch (URISyntaxException unreadable) {
            throw new IOException(unreadable);
        }
    }
}

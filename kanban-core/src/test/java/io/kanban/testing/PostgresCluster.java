package io.kanban.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * A throw-away PostgreSQL server on loopback, with the installed server's default settings. It is removed when it is
 * closed or this JVM ends, however it ends. The variable {@code KANBAN_TEST_PG_BIN} picks another installation.
 *
 * <pre>{@code
 * Board board = Kanban.at(PostgresCluster.shared().newBoardUrl())
 *         .environment(Map.of("KANBAN_STATE_DIR", temporary.toString()))
 *         .openOrCreate();
 * }</pre>
 */
public final class PostgresCluster implements AutoCloseable {
    /** A superuser. */
    public static final String USER = "kanban";

    public static final String DATABASE = "postgres";

    private static final String ACCOUNT_FOR_ROOT = "nobody";
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static PostgresCluster shared;

    private final Path programs;
    private final Path directory;
    private final String password;
    private final int port;
    private final Process janitor;
    private final AtomicInteger boards = new AtomicInteger();

    private PostgresCluster(Path programs, boolean inMemory, PostgresCluster primary, String... settings)
            throws IOException {
        this.programs = programs;
        password = primary != null ? primary.password : "pw" + Long.toHexString(new SecureRandom().nextLong());
        directory = inMemory ? MemoryFolders.create("kanban-pg") : Files.createTempDirectory("kanban-pg");
        giveToServer(directory);
        janitor = command(
                        "/bin/sh",
                        "-c",
                        "trap '' INT TERM HUP; read line; \"$0\" stop -D \"$1/data\" -m immediate; rm -rf \"$1\"",
                        programs.resolve("pg_ctl").toString(),
                        directory.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        String passwordFile = file("password", password).toString();
        if (primary == null) {
            run(
                    "initdb",
                    "-D",
                    data(),
                    "-U",
                    USER,
                    "--pwfile",
                    passwordFile,
                    "-A",
                    "password",
                    "-E",
                    "UTF8",
                    "--no-locale",
                    "-N");
        } else {
            String source = "host=127.0.0.1 port=" + primary.port + " user=" + USER + " password=" + password;
            run("pg_basebackup", "-D", data(), "-d", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync");
        }
        port = freePort();
        Files.writeString(
                Path.of(data(), "postgresql.conf"),
                "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nmax_connections = 200\nport = " + port
                        + "\n" + String.join("\n", settings) + "\n",
                StandardOpenOption.APPEND);
        startServer();
    }

    /** This JVM's common cluster. Do not stop or close it. Without a server the test is skipped, or fails under CI. */
    public static synchronized PostgresCluster shared() {
        if (shared == null) {
            shared = start(true);
        }
        return shared;
    }

    /** A cluster of the caller's own; each setting is a line of postgresql.conf. */
    public static PostgresCluster start(String... settings) {
        return start(false, settings);
    }

    private static PostgresCluster start(boolean inMemory, String... settings) {
        try {
            return new PostgresCluster(findPrograms(), inMemory, null, settings);
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** A streaming replica of this cluster, which the caller closes. */
    public PostgresCluster startStandby() throws IOException {
        return new PostgresCluster(programs, false, this);
    }

    /** Makes this standby a primary. */
    public void promote() {
        run("pg_ctl", "promote", "-D", data(), "-t", "120");
    }

    /** Changes what the server's transactions are by default, also in the sessions that are open. */
    public void setReadOnly(boolean readOnly) {
        query("ALTER SYSTEM SET default_transaction_read_only = " + readOnly);
        query("SELECT pg_reload_conf()");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> query("SHOW transaction_read_only").contains("on") == readOnly);
    }

    /** Whether psql gets in with this URL and no variables but these. */
    public boolean admitsPsql(String url, Map<String, String> environment) throws IOException {
        ProcessBuilder psql = new ProcessBuilder(programs.resolve("psql").toString(), "-Xw", "-c", "SELECT", url)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        psql.environment().clear();
        psql.environment().putAll(environment);
        return psql.start().onExit().join().exitValue() == 0;
    }

    /** What pg_dump writes for a schema, without comments, owners or commands that only psql understands. */
    public String dump(String schema, String... options) throws IOException {
        ProcessBuilder dump = new ProcessBuilder(
                        programs.resolve("pg_dump").toString(),
                        "--no-owner",
                        "--inserts",
                        "-n",
                        schema,
                        "-d",
                        url(schema).replaceFirst("\\?.*", ""))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        dump.command().addAll(List.of(options));
        Process process = dump.start();
        String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("pg_dump failed");
        }
        return text.replaceAll("(?m)^(--.*|\\\\(un)?restrict .*|SET transaction_timeout.*|)\n", "");
    }

    /** The URL, with the password, of a schema that nobody has used. */
    public String newBoardUrl() {
        return url(newSchema());
    }

    public String newSchema() {
        return "board_" + boards.incrementAndGet();
    }

    public String url(String schema) {
        return urlWithoutPassword(schema).replace("@", ":" + password + "@");
    }

    public String urlWithoutPassword(String schema) {
        return "postgresql://" + USER + "@127.0.0.1:" + port + "/" + DATABASE + "?schema=" + schema;
    }

    /** With the user and the password. */
    public String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + DATABASE + "?user=" + USER + "&password=" + password;
    }

    public String password() {
        return password;
    }

    public int port() {
        return port;
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl());
    }

    /** Runs SQL on a connection of its own. Returns the first column of the last result, if it has one. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            for (boolean rows = statement.execute(sql);
                    rows || statement.getUpdateCount() != -1;
                    rows = statement.getMoreResults()) {
                values.clear();
                for (ResultSet row = statement.getResultSet(); rows && row.next(); ) {
                    values.add(row.getString(1));
                }
            }
            return values;
        } catch (SQLException failed) {
            throw new IllegalStateException(sql, failed);
        }
    }

    /** Writes a file that only the server's account can read; the name is relative to the cluster's directory. */
    public Path file(String name, String content) throws IOException {
        Path file = Files.writeString(directory.resolve(name), content);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        giveToServer(file);
        return file;
    }

    /** An orderly shutdown, which disconnects every client. */
    public void stopServer() {
        run("pg_ctl", "stop", "-D", data(), "-m", "fast");
    }

    /** Ends the server at once, so that its next start must recover. */
    public void crashServer() {
        run("pg_ctl", "stop", "-D", data(), "-m", "immediate");
    }

    public void startServer() {
        run(
                "pg_ctl",
                "start",
                "-D",
                data(),
                "-t",
                "120",
                "-l",
                directory.resolve("server.log").toString());
    }

    public String serverLog() {
        try {
            Path log = directory.resolve("server.log");
            return Files.exists(log) ? new String(Files.readAllBytes(log), StandardCharsets.UTF_8) : "";
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    @Override
    public void close() {
        try {
            janitor.getOutputStream().close();
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
        janitor.onExit().join();
    }

    private String data() {
        return directory.resolve("data").toString();
    }

    private void run(String program, String... arguments) {
        try {
            Process process =
                    command(programs.resolve(program).toString(), arguments).start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(program + " failed:\n" + output + serverLog());
            }
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    /** PostgreSQL refuses to run as root. */
    ProcessBuilder command(String program, String... arguments) {
        List<String> argv = new ArrayList<>();
        if (ROOT) {
            argv.addAll(List.of("setpriv", "--reuid=" + ACCOUNT_FOR_ROOT, "--regid=65534", "--clear-groups"));
        }
        argv.add(program);
        argv.addAll(List.of(arguments));
        ProcessBuilder builder =
                new ProcessBuilder(argv).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    private static void giveToServer(Path path) throws IOException {
        if (ROOT) {
            Files.setOwner(
                    path, path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(ACCOUNT_FOR_ROOT));
        }
    }

    private static Path findPrograms() {
        String chosen = System.getenv("KANBAN_TEST_PG_BIN");
        File[] debian = Objects.requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Stream<Path> candidates = chosen != null
                ? Stream.of(Path.of(chosen))
                : Stream.concat(
                        Stream.of(debian)
                                .sorted(Comparator.reverseOrder())
                                .map(version -> version.toPath().resolve("bin")),
                        Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                .map(Path::of));
        return candidates
                .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                .findFirst()
                .orElseGet(() -> missing("PostgreSQL's server is not installed: initdb was not found"));
    }

    static Path missing(String message) {
        if (System.getenv("CI") != null) {
            throw new AssertionError(message + ", and no test may be skipped when CI is set");
        }
        return Assumptions.abort(message);
    }

    static int freePort() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        }
    }
}

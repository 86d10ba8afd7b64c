package io.kanban.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** A real PgBouncer on loopback that pools the transactions of one cluster. It ends when it is closed or this JVM ends. */
public final class PgBouncer implements AutoCloseable {
    private final PostgresCluster cluster;
    private final int port = PostgresCluster.freePort();
    private final Process janitor;

    /** Each setting is a line of pgbouncer.ini. Without the program the test is skipped, or fails under CI. */
    public PgBouncer(PostgresCluster cluster, String... settings) throws IOException {
        this.cluster = cluster;
        Path program = findProgram();
        Path users = cluster.file("users-" + port, '"' + PostgresCluster.USER + "\" \"" + cluster.password() + "\"\n");
        Path configuration = cluster.file(
                "pgbouncer-" + port + ".ini", """
                [databases]
                postgres = host=127.0.0.1 port=%1$d
                dropped = host=127.0.0.1 port=%1$d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %2$d
                unix_socket_dir =
                auth_type = md5
                auth_file = %3$s
                pool_mode = transaction
                server_round_robin = 1
                %4$s
                """.formatted(cluster.port(), port, users, String.join("\n", settings)));
        janitor = cluster.command(
                        "/bin/sh",
                        "-c",
                        "\"$0\" \"$1\" & trap '' INT TERM HUP; read line; kill -KILL $!; wait",
                        program.toString(),
                        configuration.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    /** The same URL of the cluster, by way of this pooler. */
    public String through(String url) {
        return url.replace(":" + cluster.port() + "/", ":" + port + "/");
    }

    @Override
    public void close() throws IOException {
        janitor.getOutputStream().close();
        janitor.onExit().join();
    }

    /** Debian puts it where an ordinary user's PATH does not look. */
    private static Path findProgram() {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(directory -> Path.of(directory, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> PostgresCluster.missing("pgbouncer is not installed"));
    }
}

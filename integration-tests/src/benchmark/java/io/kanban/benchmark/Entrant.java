package io.kanban.benchmark;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import io.kanban.it.compatibility.Release;
import java.nio.file.Files;
import java.time.Duration;

/**
 * One queue in a process of its own, which stays up between rounds. It prints "ready", then answers each command with
 * a count of tasks and the seconds that they took:
 *
 * <ul>
 *   <li>{@code cycle THREADS MILLIS}: each thread creates, claims and completes tasks until the time is up
 *   <li>{@code fill COUNT}: creates tasks in bulk
 *   <li>{@code drain MILLIS}: works in bulk until no task is left or the time is up
 * </ul>
 */
final class Entrant implements AutoCloseable {
    static final String KANBAN = "kanban";
    static final String RELEASE_1 = "release 1";
    static final String BARE = "bare SQLite";
    static final String DB_SCHEDULER = "db-scheduler";
    static final String JOBRUNR = "JobRunr";
    static final String PLAINJOB = "plainjob";
    static final String HUEY = "huey";

    private final Background process;
    private int lines = 1;

    private Entrant(Command command) {
        process = command.start().awaitOutput("ready\n");
    }

    /** Starts a queue on a new SQLite file. */
    static Entrant onSqlite(Bench bench, String name) {
        Sandbox sandbox = bench.sandbox();
        String file = Io.get(() -> Files.createTempDirectory(sandbox.dir(), name))
                .resolve("queue")
                .toString();
        Peers peers = bench.peers();
        return switch (name) {
            case PLAINJOB ->
                new Entrant(sandbox.program(
                        peers.debian("node", "nodejs"),
                        Bench.unpack("plainjob-entrant.mjs", peers.npmProject()).toString(),
                        file));
            case HUEY ->
                new Entrant(sandbox.program(
                        peers.condaBin().resolve("python").toString(),
                        Bench.unpack("huey_entrant.py", sandbox.dir()).toString(),
                        file));
            default -> inJava(bench, name, file);
        };
    }

    static Entrant inJava(Bench bench, String name, String location) {
        if (!name.equals(RELEASE_1)) {
            return new Entrant(bench.jvm(JavaEntrant.class, name, location));
        }
        // The last class path counts, and in it release 1's jars come before today's classes.
        return new Entrant(bench.sandbox()
                .jvm(
                        "-Dlogback.configurationFile=io/kanban/benchmark/logback.xml",
                        "-cp",
                        Release.first().libraries() + "/*:" + System.getProperty("java.class.path"))
                .with(JavaEntrant.class.getName(), KANBAN, location));
    }

    Answer ask(String command) {
        tell(command);
        return answer();
    }

    void tell(String command) {
        process.send(command);
        lines++;
    }

    Answer answer() {
        await().atMost(Duration.ofMinutes(10))
                .until(() -> !process.isAlive()
                        || process.out().chars().filter(c -> c == '\n').count() >= lines);
        assertTrue(process.isAlive(), () -> process.finish().toString());
        String[] fields = process.out().lines().toList().get(lines - 1).split(" ", 2);
        return new Answer(Long.parseLong(fields[0]), Double.parseDouble(fields[1]));
    }

    @Override
    public void close() {
        process.kill();
    }

    record Answer(long count, double seconds) {
        double rate() {
            return count / seconds;
        }
    }
}

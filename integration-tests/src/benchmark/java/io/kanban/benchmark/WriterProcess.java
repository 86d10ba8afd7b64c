package io.kanban.benchmark;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Writes as fast as it can between two instants that it reads from stdin, then prints each write's microseconds, or
 * "error".
 */
public final class WriterProcess {
    private WriterProcess() {}

    public static void main(String[] args) throws IOException {
        Runnable write = args[0].equals(Entrant.KANBAN) ? toBoard(args[1]) : toPlainSqlite(args[1]);
        write.run();
        System.err.println("ready");
        String[] window = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .readLine()
                .split(" ", 2);
        long from = Long.parseLong(window[0]);
        long until = Long.parseLong(window[1]);

        StringBuilder report = new StringBuilder();
        while (System.currentTimeMillis() < until) {
            long start = System.nanoTime();
            try {
                write.run();
                if (System.currentTimeMillis() >= from) {
                    report.append((System.nanoTime() - start) / 1000).append('\n');
                }
            } catch (RuntimeException e) {
                System.err.println(e);
                report.append("error\n");
            }
        }
        System.out.print(report);
        System.exit(0);
    }

    private static Runnable toBoard(String directory) {
        Board board = Kanban.openOrCreate(Path.of(directory));
        return () -> board.tasks().create(NewTask.titled("job").build());
    }

    private static Runnable toPlainSqlite(String file) {
        Handle handle = Jdbi.open(Databases.sqlite(file));
        handle.execute("CREATE TABLE IF NOT EXISTS tasks (id INTEGER PRIMARY KEY, title TEXT)");
        return () -> {
            handle.execute("BEGIN IMMEDIATE");
            handle.execute("INSERT INTO tasks (title) VALUES ('job')");
            handle.execute("COMMIT");
        };
    }
}

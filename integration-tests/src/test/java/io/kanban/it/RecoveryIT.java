package io.kanban.it;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecoveryIT {
    private static final Pattern EXIT = Pattern.compile("# exits (\\d+)$");

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Runs each command of the page's console blocks, and looks for each line shown under it; "…" is any text. */
    @Test
    void theDrillWorksAsTheManualSays() throws IOException {
        Matcher block = Pattern.compile("```console\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Checkout.root().resolve("docs/recovery.md")));
        Result last = null;
        int commands = 0;
        while (block.find()) {
            for (String line : block.group(1).lines().toList()) {
                if (line.startsWith("$ ")) {
                    Matcher exit = EXIT.matcher(line);
                    last = sandbox.shell(line.substring(2))
                            .run()
                            .expect(exit.find() ? Integer.parseInt(exit.group(1)) : 0);
                    commands++;
                } else {
                    String pattern = Stream.of(line.split(" ?… ?", -1))
                            .map(Pattern::quote)
                            .collect(Collectors.joining(".*"));
                    assertTrue(
                            (last.out() + last.err()).lines().anyMatch(shown -> shown.matches(pattern)),
                            line + " in " + last);
                }
            }
        }
        assertTrue(commands > 10);
    }

    @Test
    void aDispatcherOutlastsDamageAndResumesAfterTheRepair() throws Exception {
        sandbox.kanban("init").ok();
        long page = rootPage("tasks_batch");
        sandbox.kanban("create", "--shell", "touch started; until test -e go; do sleep 0.1; done")
                .ok();
        Background dispatcher =
                sandbox.kanban("dispatch").env("KANBAN_CHECK_INTERVAL", "200ms").start();
        eventually(() -> Files.exists(sandbox.dir().resolve("started")));
        sandbox.kanban("backup", "early").ok();
        assertTrue(sandbox.kanban("restore", "early").run().expect(4).err().contains("pid " + dispatcher.pid()));

        // An index that the dispatcher has no use for, at the same length: only its periodic check can see this.
        try (RandomAccessFile database =
                new RandomAccessFile(sandbox.board().resolve("board.db").toFile(), "rw")) {
            database.seek((page - 1) * 4096);
            database.write(new byte[4096]);
        }
        eventually(() -> Files.exists(sandbox.board().resolve("quarantine")));
        eventually(() -> sandbox.kanban("status", "--check").run().exit() != 0);
        sandbox.kanban("recover", "--to", "rescued").ok();
        assertTrue(sandbox.kanban("restore", "rescued").run().expect(4).err().contains("task 1"));

        sandbox.write("go", "");
        eventually(() -> sandbox.kanban("restore", "rescued").run().exit() == 0);
        sandbox.kanban("lane", "resume", "default").ok();
        sandbox.kanban("wait", "1").ok();
        eventually(() -> sandbox.kanban("status", "--check").run().exit() == 0);
        assertTrue(dispatcher.isAlive());
        assertEquals(1, sandbox.board().resolve("evidence").toFile().list().length);
    }

    private long rootPage(String index) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + sandbox.board().resolve("board.db"));
                PreparedStatement query =
                        connection.prepareStatement("SELECT rootpage FROM sqlite_schema WHERE name = ?")) {
            query.setString(1, index);
            try (ResultSet row = query.executeQuery()) {
                return row.getLong(1);
            }
        }
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Command.PATIENCE).until(condition);
    }
}

package io.kanban.it.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardUnusableException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A library user who has not added the optional dependencies. */
class WithoutDriverIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    public static final class User {
        public static void main(String[] arguments) {
            try (Board board = Kanban.openOrCreate(arguments[0])) {
                System.out.println("task "
                        + board.tasks().create(NewTask.titled("t").build()).id());
            } catch (BoardUnusableException unusable) {
                System.out.println(unusable.getMessage());
            }
        }
    }

    @Test
    void aFileBoardNeedsNeitherTheDriverNorThePool() {
        assertEquals("task 1", without("postgresql-|HikariCP-", "board").text());
    }

    @Test
    void aUrlSaysWhichDependencyIsMissing() {
        String url = PostgresCluster.shared().newBoardUrl();
        assertTrue(without("postgresql-|HikariCP-", url).text().contains("needs org.postgresql:postgresql"));
        assertTrue(without("HikariCP-", url).text().contains("needs com.zaxxer:HikariCP"));
    }

    private Result without(String jars, String location) {
        String path = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !Path.of(entry).getFileName().toString().matches("(" + jars + ").*"))
                .collect(Collectors.joining(File.pathSeparator));
        return sandbox.jvm("-cp", path).with(User.class.getName(), location).ok();
    }
}

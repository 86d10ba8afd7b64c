package io.kanban.cli.command.transfer;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;

/** Helpers for tests that put files into a board. */
abstract class TransferTest extends CommandTest {
    Result importText(String name, String content, Object... options) throws IOException {
        return importBytes(name, content.getBytes(StandardCharsets.UTF_8), options);
    }

    Result importBytes(String name, byte[] content, Object... options) throws IOException {
        Files.write(folder.resolve(name), content);
        return kanban(
                Stream.concat(Stream.of("import", name), Stream.of(options)).toArray());
    }

    Task task(String key) {
        return board.tasks().get(key);
    }

    List<Task> tasks() {
        return board.tasks()
                .list(TaskQuery.builder().includeArchived(true).build())
                .toList();
    }
}

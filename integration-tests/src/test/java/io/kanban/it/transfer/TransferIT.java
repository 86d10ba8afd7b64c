package io.kanban.it.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.cli.Main;
import io.kanban.it.Background;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TransferIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void importsAndExportsMoreThanTheHeapHolds() throws IOException {
        sandbox.kanban("init").ok();
        Path file = sandbox.dir().resolve("big.jsonl");
        String row = "{\"key\":\"k%d\",\"title\":\"t\",\"body\":\"" + "x".repeat(20_000) + "\",\"after\":[%s]}";
        Iterable<String> rows = () -> IntStream.range(0, 2_000)
                .mapToObj(i -> row.formatted(i, i < 1_999 ? "\"k" + (i + 1) + "\"" : ""))
                .iterator();
        Files.write(file, rows);

        assertEquals(
                "imported 2,000 tasks", inSmallHeap("import", file.toString()).text());
        assertEquals(
                2_001, inSmallHeap("export", "--format", "csv").out().lines().count());
    }

    @Test
    void aKilledImportLeavesNoTaskAndNoFile() throws IOException {
        sandbox.kanban("init").ok();
        Path scratch = Files.createDirectory(sandbox.dir().resolve("scratch"));
        Background importer =
                sandbox.kanban("import", "-").env("TMPDIR", scratch.toString()).start();

        // More than a pipe holds, so the importer has begun to read by the time that it is sent.
        importer.send("title\n" + "a task\n".repeat(50_000));
        importer.kill();

        try (Stream<Path> left = Files.list(scratch)) {
            assertEquals(List.of(), left.toList());
        }
        assertEquals("", sandbox.kanban("export").ok().out());
    }

    private Result inSmallHeap(String... arguments) {
        return sandbox.jvm("-Xmx32m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .with(Main.class.getName())
                .with(arguments)
                .ok();
    }
}

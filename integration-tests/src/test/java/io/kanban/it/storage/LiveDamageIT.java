package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The files are damaged between two commits of live writers. */
@Tag("extended")
class LiveDamageIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    /** Each with what undoes it in the evidence, from the copy named "before". */
    static List<Arguments> damages() {
        String truncate = "dd if=/dev/null of=board.db bs=4096 seek=100";
        String putTailBack = "dd if=../../before of=board.db bs=4096 skip=100 seek=100";
        String clobber = "printf garbage | dd of=board.db conv=notrunc";
        String putHeaderBack = "dd if=../../before of=board.db bs=16 count=1 conv=notrunc";
        List<Arguments> damages = new ArrayList<>();
        for (String mode : Proof.LONG ? List.of("wal", "delete") : List.of("wal")) {
            damages.add(Arguments.of(mode, truncate, putTailBack));
            damages.add(Arguments.of(mode, clobber, putHeaderBack));
            damages.add(Arguments.of(mode, "rm board.db", ":"));
            damages.add(Arguments.of(mode, "cp board.db copy; mv copy board.db", ":"));
        }
        damages.add(Arguments.of("wal", "rm board.db-wal", ":"));
        damages.add(Arguments.of("wal", "rm board.db-shm", ":"));
        return damages;
    }

    @ParameterizedTest
    @MethodSource("damages")
    void everyWriterStopsAndTheEvidenceHoldsAllThatWasAcknowledged(String mode, String damage, String undo)
            throws IOException {
        try (Board board = Kanban.at(sandbox.board()).journalMode(mode).openOrCreate()) {
            board.tasks()
                    .create(NewTask.titled("large")
                            .payload("x".repeat(900_000))
                            .triage(true)
                            .build());
        }
        List<Background> writers = IntStream.range(0, Proof.times(2, 4))
                .mapToObj(i ->
                        Churn.command(sandbox, "w" + i, mode).with("stay-open").start())
                .toList();
        writers.forEach(writer -> Proof.untilPrinted(writer, 1_000));

        betweenCommits(writers, "cp board.db before; " + damage);

        Acknowledged acknowledged = new Acknowledged();
        writers.forEach(writer -> acknowledged.add(writer.finish().expect(1).out()));
        assertEquals(writers.size(), acknowledged.errors().size());
        acknowledged.errors().forEach(error -> assertTrue(error.matches("error (committed_but_)?damaged .*"), error));
        assertThrows(BoardDamagedException.class, () -> Kanban.openOrCreate(sandbox.board()));

        File[] evidence = sandbox.board().resolve("evidence").toFile().listFiles();
        assertEquals(1, evidence.length);
        sandbox.shell(undo).in(evidence[0].toPath()).ok();
        assertEquals(Set.of(), acknowledged.missingFrom(evidence[0].toPath()));
        Proof.report(damage + " (" + mode + "): all writers stopped; " + acknowledged.count() + " writes all kept");
    }

    /** Takes the writers' turn, and suspends them meanwhile, because they would soon stop trusting a queue that stands. */
    private void betweenCommits(List<Background> writers, String script) throws IOException {
        try (FileChannel queue = FileChannel.open(sandbox.board().resolve("write.lock"), StandardOpenOption.WRITE)) {
            queue.lock(0, 1, false);
            queue.lock(1, 1, false);
            writers.forEach(writer -> writer.signal("STOP"));
            sandbox.shell("set -e; " + script).in(sandbox.board()).ok();
            writers.forEach(writer -> writer.signal("CONT"));
        }
    }
}

package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The board's own tools run beside many writers. */
@Tag("extended")
class CareUnderLoadIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void sixteenWritersLoseNothingAndSeeNoAlarmWhileDoctorBackupAndGcLoop() {
        Kanban.openOrCreate(sandbox.board()).close();
        List<Background> writers = IntStream.range(0, 16)
                .mapToObj(i -> Churn.command(sandbox, "w" + i, "wal").start())
                .toList();
        Background caretaker = QuickJvm.java(
                        sandbox, Caretaker.class, sandbox.board().toString())
                .start();
        writers.forEach(writer -> Proof.untilPrinted(writer, 0));
        for (int step = 1; step <= Proof.times(1, 20); step++) {
            int characters = step * 1_000;
            writers.forEach(writer -> Proof.untilPrinted(writer, characters));
        }
        long start = caretaker.out().lines().count();
        for (int round = 0; round < Proof.times(2, 10); round++) {
            long seen = start + round;
            Proof.until(() -> !caretaker.isAlive() || caretaker.out().lines().count() > seen);
        }
        writers.forEach(Background::closeInput);
        Acknowledged acknowledged = new Acknowledged();
        writers.forEach(writer -> acknowledged.add(writer.finish().expect(0).out()));
        List<String> rounds = caretaker.closeInput().finish().expect(0).lines();

        assertEquals(
                List.of(),
                rounds.stream().filter(line -> !line.startsWith("removed ")).toList());
        long removed = rounds.stream()
                .mapToLong(line -> Long.parseLong(line.substring("removed ".length())))
                .sum();
        assertTrue(removed > 0);
        // What is missing must be exactly the tasks that gc owns up to: completed ones, with all three of their writes.
        Map<String, Long> missing = acknowledged.missingFrom(sandbox.board()).stream()
                .collect(Collectors.groupingBy(write -> write.substring(write.indexOf(' ')), Collectors.counting()));
        assertEquals(removed, missing.size());
        assertEquals(Set.of(3L), Set.copyOf(missing.values()));
        Proof.report("16 writers beside " + rounds.size() + " rounds of doctor, backup and gc; " + acknowledged.count()
                + " writes acknowledged, none lost");
    }
}

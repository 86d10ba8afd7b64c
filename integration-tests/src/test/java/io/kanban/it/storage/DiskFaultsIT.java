package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An I/O error or a full disk at each write and sync in turn. Whatever the caller is told must be true. */
@Tag("extended")
class DiskFaultsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    static List<Arguments> sweeps() {
        List<Arguments> sweeps = new ArrayList<>();
        for (String mode : List.of("wal", "delete")) {
            for (int fault : List.of(Plan.EIO, Plan.ENOSPC)) {
                // A full disk usually stays full, and an I/O error may pass.
                sweeps.add(Arguments.of(mode, fault, fault == Plan.ENOSPC));
                if (Proof.LONG) {
                    sweeps.add(Arguments.of(mode, fault, fault != Plan.ENOSPC));
                }
            }
        }
        return sweeps;
    }

    @ParameterizedTest
    @MethodSource("sweeps")
    void aWriteIsKeptOrRefusedOrSaidToBeUnknown(String mode, int fault, boolean lasting) {
        Kanban.at(sandbox.board()).journalMode(mode).openOrCreate().close();
        List<String> lines = sweep(FaultSweep.class, Integer.toString(fault), Boolean.toString(lasting));

        Acknowledged acknowledged = new Acknowledged();
        Set<String> refused = new HashSet<>();
        Map<String, Integer> outcomes = new TreeMap<>();
        for (String line : lines) {
            String outcome = line.substring(0, line.indexOf(' '));
            String key = line.substring(line.lastIndexOf(' ') + 1);
            if (outcome.equals("created")) {
                acknowledged.add(line + "\n");
            } else if (!outcome.equals("outcome_unknown")) {
                refused.add(key);
            }
            if (key.endsWith("-after")) {
                assertEquals("created", outcome, "the same board works again once the fault has passed");
            } else {
                outcomes.merge(outcome, 1, Integer::sum);
                assertTold(sandbox.dir().resolve(key), acknowledged, refused);
            }
        }
        assertTold(sandbox.board(), acknowledged, refused);
        assertTrue(outcomes.containsKey("outcome_unknown"), "a failed sync is never called a refusal: " + outcomes);
        assertEquals(fault == Plan.ENOSPC, outcomes.containsKey("disk_full"), outcomes::toString);
        Proof.report((fault == Plan.EIO ? "EIO" : "ENOSPC") + (lasting ? " from" : " at") + " each write and sync ("
                + mode + "): " + outcomes);
    }

    @Test
    void anIoErrorDuringCreationNeverLeavesHalfABoardOrAnotherJournalMode() {
        assertEquals(Set.of("refused wal", "created wal"), Set.copyOf(sweep(CreationSweep.class)));
    }

    private List<String> sweep(Class<?> main, String... arguments) {
        Plan plan = Faults.newPlan(sandbox);
        Command command = QuickJvm.java(
                sandbox, main, sandbox.board().toString(), plan.file().toString());
        return Faults.inject(sandbox, command.with(arguments), plan).ok().lines();
    }

    private static void assertTold(Path board, Acknowledged acknowledged, Set<String> refused) {
        acknowledged.assertStoredIn(board);
        List<String> stored = Acknowledged.rows(board, "SELECT key FROM tasks");
        assertEquals(List.of(), stored.stream().filter(refused::contains).toList(), "refused, but stored in " + board);
    }
}

package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every writer dies at once, and the files go back to what had been synced. */
@Tag("extended")
class PowerCutsIT {
    private static final int CUTS_A_BOARD = 10;

    @RegisterExtension
    final Sandbox control = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void noAcknowledgedWriteIsLost(String mode) throws IOException {
        Random random = Proof.random("power " + mode);
        int cuts = Proof.times(4, mode.equals("wal") ? 140 : 60);
        int writes = 0;
        for (int left = cuts; left > 0; left -= CUTS_A_BOARD) {
            try (Sandbox sandbox = new Sandbox()) {
                writes += cutAgainAndAgain(sandbox, mode, Math.min(left, CUTS_A_BOARD), random);
            }
            Proof.progress("power cuts (" + mode + ")", Math.min(cuts, cuts - left + CUTS_A_BOARD), writes);
        }
        Proof.report(cuts + " power cuts (" + mode + "); " + writes + " writes acknowledged, none lost");
    }

    /** One level below the board's own setting, in each journal mode. The second loses only the journal's removal. */
    @ParameterizedTest
    @CsvSource({"wal,NORMAL", "delete,FULL"})
    void theControlDoesLoseData(String mode, String level) throws IOException {
        Kanban.at(control.board()).journalMode(mode).openOrCreate().close();
        Disk disk = new Disk(control);
        disk.attach(
                        QuickJvm.java(
                                control, CarelessWriter.class, control.board().toString(), level),
                        Faults.newPlan(control))
                .ok();
        int kept = Acknowledged.rows(disk.cutPower(null), "SELECT name FROM resources")
                .size();
        assertTrue(kept < CarelessWriter.COMMITS, "kept " + kept);
        Proof.report(
                "control (" + mode + ", synchronous=" + level + ") kept " + kept + " of " + CarelessWriter.COMMITS);
    }

    private static int cutAgainAndAgain(Sandbox sandbox, String mode, int cuts, Random random) throws IOException {
        Disk disk = new Disk(sandbox);
        Acknowledged acknowledged = new Acknowledged();
        for (int cut = 0; cut < cuts; cut++) {
            // The first writer's death, at a chosen write or sync after its first commit, is the moment of the cut.
            Plan plan = Faults.newPlan(sandbox);
            List<Background> writers = new ArrayList<>();
            writers.add(disk.attach(Churn.command(sandbox, "first" + cut, mode), plan)
                    .start());
            if (cut % 4 >= 2) {
                writers.add(disk.attach(Churn.command(sandbox, "second" + cut, mode), Faults.newPlan(sandbox))
                        .start());
            }
            writers.forEach(writer -> Proof.untilPrinted(writer, 0));
            plan.strike(1 + random.nextInt(600), Plan.KILL, false);
            writers.get(0).finish();
            writers.forEach(acknowledged::addKilled);
            acknowledged.assertStoredIn(disk.cutPower(cut % 2 == 0 ? null : random));
        }
        return acknowledged.count();
    }
}

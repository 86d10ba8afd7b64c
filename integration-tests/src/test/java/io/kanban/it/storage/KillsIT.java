package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writers die by {@code kill -9} while others go on. */
class KillsIT {
    private static final int KILLS_A_BOARD = 25;

    @Test
    void eightWritersKilledAtRandomLoseNoAcknowledgedId() {
        Random random = Proof.random("kills");
        int kills = Proof.times(12, 400);
        int writes = 0;
        for (int left = kills; left > 0; left -= KILLS_A_BOARD) {
            try (Sandbox sandbox = new Sandbox()) {
                writes += killAtRandom(sandbox, Math.min(left, KILLS_A_BOARD), random);
            }
            Proof.progress("kills at random moments", Math.min(kills, kills - left + KILLS_A_BOARD), writes);
        }
        Proof.report(kills + " kills at random moments; " + writes + " writes acknowledged, none lost");
    }

    /** Most random moments find a writer waiting for its turn. These kills all land inside a commit or a checkpoint. */
    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void writersKilledAtAWriteOrASyncLoseNothing(String mode) {
        Random random = Proof.random("kills " + mode);
        int kills = Proof.times(4, mode.equals("wal") ? 400 : 200);
        int writes = 0;
        for (int left = kills; left > 0; left -= 4 * KILLS_A_BOARD) {
            try (Sandbox sandbox = new Sandbox()) {
                writes += killAtWrites(sandbox, mode, Math.min(left, 4 * KILLS_A_BOARD), random);
            }
            Proof.progress(
                    "kills at a write (" + mode + ")", Math.min(kills, kills - left + 4 * KILLS_A_BOARD), writes);
        }
        Proof.report(kills + " kills at a write or sync (" + mode + "); " + writes + " writes acknowledged, none lost");
    }

    /** The kills start once all eight write. All but the last eight victims are replaced. */
    private static int killAtRandom(Sandbox sandbox, int kills, Random random) {
        Acknowledged acknowledged = new Acknowledged();
        List<Background> writers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            writers.add(Churn.command(sandbox, "first" + i, "wal").start());
        }
        writers.forEach(writer -> Proof.untilPrinted(writer, 0));
        for (int left = kills; left > 0; left--) {
            Background victim = writers.remove(random.nextInt(writers.size()));
            Proof.untilPrinted(victim, victim.out().length() + random.nextInt(1_000));
            acknowledged.addKilled(victim);
            if (left > 8) {
                writers.add(Churn.command(sandbox, "next" + left, "wal").start());
            }
        }
        acknowledged.assertStoredIn(sandbox.board());
        return acknowledged.count();
    }

    private static int killAtWrites(Sandbox sandbox, String mode, int kills, Random random) {
        Acknowledged acknowledged = new Acknowledged();
        for (int pair = 0; pair < kills / 2; pair++) {
            List<Background> writers = new ArrayList<>();
            for (String side : List.of("a", "b")) {
                Plan plan = Faults.newPlan(sandbox).strike(1 + random.nextInt(1_500), Plan.KILL, false);
                writers.add(Faults.inject(sandbox, Churn.command(sandbox, side + pair, mode), plan)
                        .start());
            }
            writers.forEach(
                    writer -> acknowledged.add(writer.finish().expect(137).out()));
        }
        acknowledged.assertStoredIn(sandbox.board());
        assertTrue(acknowledged.count() > 0);
        return acknowledged.count();
    }
}

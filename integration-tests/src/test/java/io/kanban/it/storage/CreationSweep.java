package io.kanban.it.storage;

import io.kanban.BoardUnusableException;
import io.kanban.Kanban;
import io.kanban.TryLaterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Like {@link FaultSweep}, for creating a board: it prints the journal mode that each round ends up with. */
public final class CreationSweep {
    private CreationSweep() {}

    public static void main(String[] arguments) throws IOException {
        Path directory = Path.of(arguments[0]);
        Plan plan = new Plan(Path.of(arguments[1]));
        boolean struck = true;
        for (int n = 1; struck; n++) {
            plan.strike(n, Plan.EIO, false);
            String outcome = "created";
            try {
                Kanban.at(directory).notices(Churn::say).openOrCreate().close();
            } catch (TryLaterException | BoardUnusableException failure) {
                outcome = "refused";
            }
            struck = plan.hasStruck();
            plan.disarm();
            Kanban.openOrCreate(directory).close();
            Churn.say(outcome + " " + Kanban.at(directory).readJournalMode());
            Files.move(directory, Path.of("round" + n));
        }
    }
}

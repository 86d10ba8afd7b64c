package io.kanban.internal.engine.flow;

import io.kanban.Claim;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.engine.context.Engine;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The waits of one run of a library worker's handler. Nobody else has that run's token, so the waits that it has passed
 * are counted here and not on the board. Replaying an answer then needs no commit.
 */
public final class HandlerWaits {
    private final Engine engine;
    private final Claim claim;
    private final Map<String, Integer> passed = new HashMap<>();

    public HandlerWaits(Engine engine, Claim claim) {
        this.engine = engine;
        this.claim = claim;
    }

    /** A pending wait leaves the run open. */
    public synchronized WaitAnswer ask(Wait wait) {
        if (wait.subtasks()) {
            // A retry of a subtask takes such answers back, so only the board can count them.
            return engine.write(write -> Waits.ask(write, ClaimedTask.lock(write, claim.ref(), "waits"), wait));
        }
        String name = Waits.nameOf(wait);
        int number = wait.name().isPresent() ? 0 : passed.getOrDefault(name, 0) + 1;
        WaitAnswer answer = replay(wait, name, number)
                .orElseGet(() -> engine.write(
                        write -> Waits.ask(write, ClaimedTask.lock(write, claim.ref(), "waits"), wait, number)));
        if (number > 0 && !answer.isPending()) {
            passed.put(name, number);
        }
        return answer;
    }

    private Optional<WaitAnswer> replay(Wait wait, String name, int number) {
        return claim.run().number() == 1
                ? Optional.empty()
                : engine.store()
                        .flowStatements()
                        .findAnswer(claim, name, number)
                        .flatMap(stored -> Waits.replay(wait, stored));
    }
}

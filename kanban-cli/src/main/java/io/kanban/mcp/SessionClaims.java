package io.kanban.mcp;

import io.kanban.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The claims of one session, so that an agent need not repeat ids and tokens. */
final class SessionClaims {
    private static final int REMEMBERED = 100_000;

    /**
     * A token is kept after its run has ended. Without it, a late or repeated report would count as a person moving the
     * card, and could finish a task that has gone back to the queue.
     */
    private final Map<Long, String> tokens = new LinkedHashMap<>();

    private final Set<Long> open = new LinkedHashSet<>();
    private @Nullable Long latest;

    /** With a null token, this only makes the task the default for calls without an id. */
    synchronized void add(long id, @Nullable String token) {
        if (token != null) {
            tokens.remove(id);
            tokens.put(id, token);
        }
        if (tokens.size() > REMEMBERED) {
            tokens.remove(tokens.keySet().iterator().next());
        }
        open.add(id);
        latest = id;
    }

    synchronized void ended(long id) {
        if (open.remove(id)) {
            latest = id;
        }
    }

    synchronized Optional<String> token(long id) {
        return Optional.ofNullable(tokens.get(id));
    }

    /** The task that a call without an id is about: the one that is held, else the one that was held last. */
    synchronized long current() {
        if (open.size() > 1) {
            throw new InvalidInputException(
                    "invalid_input", "the field 'id' is missing, and you hold several tasks: " + open, "Say which.");
        }
        if (!open.isEmpty()) {
            return open.iterator().next();
        }
        if (latest == null) {
            throw new InvalidInputException(
                    "invalid_input",
                    "the field 'id' is missing, and you hold no task",
                    "Give an id or a key, or call claim_task first.");
        }
        return latest;
    }
}

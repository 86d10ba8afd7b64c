package io.kanban;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Tells a URL, a command or a lane what happens on the board. Each match of a hook becomes one task, its
 * <em>delivery</em>, whose payload is a JSON description of the match. Any running {@link io.kanban.worker.Worker} or
 * dispatcher creates the deliveries and sends those for a URL. A command needs a dispatcher.
 *
 * <pre>{@code
 * board.hooks().set("alerts", hook -> hook.on("failed").on("batch-failed").toLane("alerts"));
 * }</pre>
 */
public interface Hooks {
    /**
     * Adds a hook, or replaces all of its settings. One that is replaced keeps its pause and its deliveries, and those
     * that still wait go to its new URL or command. A board may have 100 hooks.
     *
     * @param name up to 64 letters, digits, dots, hyphens and underscores
     */
    Hook set(String name, Consumer<HookSettings> settings);

    /** The hook with this name. */
    Hook get(String name);

    /** Every hook, by name. */
    List<Hook> list();

    /** Holds a hook's deliveries back. Nothing is dropped: what matches meanwhile is delivered once it is resumed. */
    Hook pause(String name);

    /** Lets a paused hook go on. */
    Hook resume(String name);

    /** Removes a hook, and returns it as it was. Unfinished deliveries to its URL or command are cancelled. */
    Hook remove(String name);

    /**
     * Creates a delivery of the type {@code test}, and returns it. If the hook has a URL, this call also makes the first
     * attempt, even while the hook is paused.
     */
    Task test(String name);

    /** A hook's deliveries, archived or not, newest first. */
    Stream<Task> deliveries(String name);

    /** Like {@link #deliveries(String)}, but only those with a lower id. */
    Stream<Task> deliveries(String name, long beforeId);

    /** Makes ready all of a hook's deliveries that have failed or wait for their next attempt. Returns how many. */
    long retry(String name);

    /** Makes one delivery ready, whether it waits for its next attempt or has ended in any way. */
    Task retry(String name, long deliveryId);
}

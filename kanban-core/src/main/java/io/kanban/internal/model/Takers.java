package io.kanban.internal.model;

/**
 * Names the kind of claimer that a task's own fields ask for. Together with its lane, that says which queue a ready
 * task is in, so a claim never reads tasks that are meant for other claimers.
 */
public final class Takers {
    /** For a task with a command of its own, which a dispatcher runs whatever its type. */
    public static final String COMMAND = "command";

    /** For a task with neither a command nor a type. Its lane's command, if there is one, applies to it. */
    public static final String UNTYPED = ofType("");

    /** The same rule over a row of tasks. It must be spelled as in the indexes of format 2, which hold its value. */
    public static final String SQL =
            "(CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END)";

    private Takers() {}

    public static String ofType(String type) {
        return "type " + type;
    }

    public static String of(Definition task) {
        if (!task.command.isEmpty()) {
            return COMMAND;
        }
        return task.type == null ? UNTYPED : ofType(task.type);
    }

    /** Whether such tasks in this lane are a dispatcher's to run. */
    public static boolean isDispatched(String taker, LaneRow lane) {
        return taker.equals(COMMAND) || (taker.equals(UNTYPED) && !lane.command.isEmpty());
    }
}

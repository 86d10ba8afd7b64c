package io.kanban.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * The names that mark a task as a hook's delivery. Its key is {@code kanban.hook.NAME/ID}, where ID is the payload's
 * id. A delivery to a URL or a command is in the hook's own lane, {@code kanban.hook.NAME}.
 */
public final class DeliveryNames {
    public static final String PREFIX = "kanban.hook.";

    private DeliveryNames() {}

    public static String lane(String hook) {
        return PREFIX + hook;
    }

    public static boolean isHookLane(String lane) {
        return lane.startsWith(PREFIX);
    }

    public static String hookOfLane(String lane) {
        return lane.substring(PREFIX.length());
    }

    public static String keyPrefix(String hook) {
        return PREFIX + hook + "/";
    }

    public static boolean isDeliveryKey(@Nullable String key) {
        return key != null && key.startsWith(PREFIX);
    }
}

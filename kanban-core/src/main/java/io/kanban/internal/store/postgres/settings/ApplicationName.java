package io.kanban.internal.store.postgres.settings;

/** What the connections of a board that was opened by URL are called in {@code pg_stat_activity}. */
public final class ApplicationName {
    /** Release 1 always has this name and later releases never do, so that the server can tell whether it is running. */
    public static final String OF_RELEASE_1 = "kanban";

    public static final String DEFAULT = "kanban-2";

    private ApplicationName() {}

    public static String of(UrlSettings settings) {
        return settings.get("application_name")
                .or(() -> settings.get("fallback_application_name"))
                .filter(name -> !name.equals(OF_RELEASE_1))
                .orElse(DEFAULT);
    }
}

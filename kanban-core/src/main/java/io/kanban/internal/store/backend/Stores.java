package io.kanban.internal.store.backend;

import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.postgres.PostgresStore;
import io.kanban.internal.store.sqlite.SqliteStore;

/** Picks the back end for an address. A back end's classes load only when it is chosen. */
public final class Stores {
    private Stores() {}

    public static Store open(OpenSettings settings) {
        if (settings.address() instanceof BoardAddress.Directory directory) {
            return SqliteStore.open(directory.path(), settings);
        }
        if (settings.address() instanceof BoardAddress.Url url) {
            return PostgresStore.open(url, settings);
        }
        return PostgresStore.open((BoardAddress.Pool) settings.address(), settings);
    }
}

package io.kanban.internal.store;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.DatabaseNames;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import javax.sql.DataSource;

/** Where a board is: in a directory, at a PostgreSQL URL, or behind the caller's own connection pool. */
public sealed interface BoardAddress {
    static BoardAddress parse(String location) {
        if (isUrl(location)) {
            return new Url(location);
        }
        int scheme = location.indexOf("://");
        if (scheme > 0 && location.lastIndexOf('/', scheme) < 0) {
            throw Checks.invalid(
                    "a board is a directory or a postgresql:// URL, not " + location.substring(0, scheme + 3));
        }
        try {
            return new Directory(DatabaseNames.requireDirectory(
                    location, Path.of(Checks.someText("board", location)).toAbsolutePath()));
        } catch (InvalidPathException bad) {
            throw Checks.invalid("the board's path cannot be used: " + bad.getReason());
        }
    }

    static boolean isUrl(String location) {
        return location.startsWith("postgresql://") || location.startsWith("postgres://");
    }

    record Directory(Path path) implements BoardAddress {}

    record Url(String text) implements BoardAddress {
        @Override
        public String toString() {
            return "a PostgreSQL URL"; // The text may hold a password.
        }
    }

    record Pool(DataSource dataSource, String schema) implements BoardAddress {}
}

package io.kanban;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What {@link Maintenance#upgrade} did, or would do. */
public interface Upgrade {
    /** The format that the board had. It equals {@link #toFormat} if there was nothing to do. */
    int fromFormat();

    /** The newest format that this release knows. */
    int toFormat();

    /** The backup that was taken first. A preview takes none, nor does an upgrade on PostgreSQL. */
    Optional<Path> backup();

    /** The programs of an earlier release that had the board open, described for people. The new format stops them. */
    List<String> earlierPrograms();
}

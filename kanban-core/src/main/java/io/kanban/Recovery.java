package io.kanban;

import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/** What {@link BoardOpener#recover} made of a board. The new board has passed the full check. */
public interface Recovery {
    /** The new board's directory. */
    Path directory();

    /** Whether nothing was lost. */
    boolean complete();

    /** What was kept and lost of each table. */
    List<Table> tables();

    /** Other losses, and what was changed to make the new board sound. */
    List<String> notes();

    /** What was kept and lost of one table. */
    interface Table {
        /** The table's name. */
        String name();

        /** How many rows were salvaged. */
        long kept();

        /** How many rows were lost; empty if some may have been, and nothing shows how many. */
        OptionalLong lost();
    }
}

package io.kanban.internal.store;

import java.util.List;

/** What a back end can do for an upgrade, inside {@link Store#migrate}. */
public interface Migration {
    /** Its format stays the one that the board had at the start, even after {@link #apply}. */
    Transaction transaction();

    /** The programs that have the board open and could not use the newest format, as far as the back end sees them. */
    List<EarlierProgram> earlierPrograms();

    /** Gives the board the newest format. */
    void apply();
}

package io.kanban.internal.maintenance.support;

import io.kanban.internal.store.schema.FormatScripts;
import java.sql.SQLException;

/** The tables and indexes of a file board, without any rows, to compare a real board with. */
public final class EmptyBoard {
    private EmptyBoard() {}

    /** A temporary database in this format. */
    public static SideDatabase open(int format) {
        SideDatabase model = SideDatabase.temporary();
        return model.write(handle -> {
            try {
                FormatScripts.SQLITE.apply(handle.getConnection(), 0, format);
                return model;
            } catch (SQLException failed) {
                throw new SideDatabase.Failure("a temporary database", failed);
            }
        });
    }
}

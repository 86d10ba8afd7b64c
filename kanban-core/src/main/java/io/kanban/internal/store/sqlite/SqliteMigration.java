package io.kanban.internal.store.sqlite;

import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schema.FormatScripts;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.OpenLockHolders;
import java.sql.SQLException;
import java.util.List;

/** The upgrade of a file board. SQLite changes a schema inside a transaction, like any other data. */
record SqliteMigration(BoardFiles files, Transaction transaction) implements Migration {
    @Override
    public List<EarlierProgram> earlierPrograms() {
        return OpenLockHolders.before(Store.FORMAT, files).stream()
                .map(holder -> new EarlierProgram(holder.toString(), holder.pid(), true))
                .toList();
    }

    @Override
    public void apply() {
        try {
            FormatScripts.SQLITE.apply(transaction.handle().getConnection(), transaction.format(), Store.FORMAT);
        } catch (SQLException failed) {
            throw new SqlFailure(failed);
        }
    }
}

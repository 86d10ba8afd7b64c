package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.ConflictException;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.ResourceLimitDao;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.junit.jupiter.api.Test;

/** A DAO's statements go round the pipeline, and must still behave as part of the same transaction. */
class DaoStatementsTest extends PostgresTestBase {
    public interface ResourceBatchDao {
        @SqlBatch("INSERT INTO resources (name, slot_limit) VALUES (:name, 1)")
        void add(List<String> name);
    }

    @Test
    void theyKeepTheirOrderWithDeferredStatements() {
        Map<String, Integer> seen = store().write(transaction -> {
            ResourceLimitDao resources = transaction.dao(ResourceLimitDao.class);
            Sql.of(transaction).send("INSERT INTO resources VALUES ('gpu', 1)");
            resources.setLimit("gpu", 2);
            Sql.of(transaction).send("UPDATE resources SET slot_limit = slot_limit * 10");
            return resources.limits();
        });
        assertEquals(Map.of("gpu", 20), seen);
    }

    @Test
    void onlyThoseThatWriteCountAsWrites() {
        List<Long> writes = store().write(transaction -> {
            transaction.dao(ResourceLimitDao.class).limits();
            long afterRead = transaction.connection().writes();
            transaction.dao(ResourceLimitDao.class).setLimit("gpu", 2);
            return List.of(afterRead, transaction.connection().writes());
        });
        assertEquals(List.of(0L, 1L), writes);
    }

    @Test
    void aBatchIsRolledBackWithItsTransaction() {
        Store store = store();
        assertThrows(
                ConflictException.class,
                () -> store.write(transaction -> {
                    transaction.dao(ResourceBatchDao.class).add(List.of("a", "b"));
                    throw new ConflictException("no", "no", null);
                }));
        assertEquals(
                Map.of(),
                store.read(
                        transaction -> transaction.dao(ResourceLimitDao.class).limits()));
    }

    @Test
    void aWriteThatFindsTheServerReadOnlyIsTriedAgain() {
        Store store = store();
        AtomicInteger tries = new AtomicInteger();
        store.write(transaction -> {
            if (tries.incrementAndGet() == 1) {
                transaction.handle().execute("SET TRANSACTION READ ONLY");
            }
            transaction.dao(ResourceLimitDao.class).setLimit("gpu", 2);
            return true;
        });
        assertEquals(2, tries.get());
        assertEquals(
                Map.of("gpu", 2),
                store.read(
                        transaction -> transaction.dao(ResourceLimitDao.class).limits()));
    }
}

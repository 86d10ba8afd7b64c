package io.kanban.internal.store.postgres;

import io.kanban.BoardOpener;
import io.kanban.contract.FormatOneContract;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;

/** A board on PostgreSQL as release 1 wrote it. */
class PostgresFormatOneTest extends PostgresTestBase implements FormatOneContract {
    @BeforeEach
    void loadTheFixture() throws Exception {
        Path dump = Path.of(getClass().getResource("format-1.dump.sql").toURI());
        cluster.query(Files.readString(dump).replace("format_one", schema));
    }

    @Override
    public BoardOpener fixture() {
        return at(cluster.url(schema));
    }
}

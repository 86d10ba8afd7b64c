package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ConflictException;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.Upgrade;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.store.Store;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** What only a server adds to an upgrade: lost connections, roles, and sessions that may be another board's. */
class PostgresUpgradeTest extends PostgresTestBase {
    @Test
    void theConnectionMayEndAfterAnyStatement() throws IOException {
        int cuts = 0;
        for (boolean cut = true; cut; cuts++) {
            StoredBoard stored = StoredBoard.of(1, "postgres", temporary);
            try (Relay relay = new Relay(cluster.port());
                    Board board =
                            stored.opener(relay.through(stored.location())).open()) {
                List<String> before = StoredBoard.contents(board);
                relay.cutAfter(cuts + 1);
                Upgrade upgrade = board.maintenance().upgrade();
                cut = relay.hasCutAfterMessages();
                relay.cutAfter(0);

                assertEquals(1, upgrade.fromFormat());
                assertEquals(Store.FORMAT, StoredBoard.format(board));
                assertEquals(1, StoredBoard.upgrades(board).size());
                assertEquals(before, StoredBoard.contents(board));
            }
        }
        assertTrue(cuts > 10, cuts + " cuts");
    }

    @Test
    void otherRolesKeepTheirAccessWhenAnAdministratorUpgrades() throws IOException {
        StoredBoard stored = StoredBoard.of(1, "postgres", temporary);
        cluster.query("""
                CREATE ROLE @_owner; CREATE ROLE @_reader; GRANT ALL ON SCHEMA @ TO @_owner;
                ALTER TABLE @.tasks OWNER TO @_owner; GRANT SELECT ON @.tasks TO @_reader
                """.replace("@", stored.schema()));

        closing(stored.opener().open()).maintenance().upgrade();

        assertEquals(List.of(stored.schema() + "_owner true false"), cluster.query("""
                        SELECT relowner::regrole || ' ' || has_table_privilege('@_reader', oid, 'SELECT')
                            || ' ' || has_table_privilege('@_reader', oid, 'INSERT')
                        FROM pg_class WHERE oid = '@.upgrades'::regclass
                        """.replace("@", stored.schema())));
    }

    @Test
    void anIdleSessionOfReleaseOneCountsOnlyIfItHasNoOtherBoardToUse() throws Exception {
        StoredBoard stored = StoredBoard.of(1, "postgres", temporary);
        StoredBoard other = StoredBoard.of(1, "postgres", temporary);
        String role = stored.schema() + "_user";
        cluster.query("CREATE ROLE " + role + " LOGIN PASSWORD '" + cluster.password() + "'");
        closing(DriverManager.getConnection(
                cluster.jdbcUrl().replace("user=kanban", "user=" + role) + "&ApplicationName=kanban"));
        Board board = closing(stored.opener().open());
        assertEquals(List.of(), board.maintenance().previewUpgrade().earlierPrograms());

        cluster.query("GRANT USAGE ON SCHEMA " + stored.schema() + " TO " + role);
        ConflictException refusal = assertThrows(ConflictException.class, board.maintenance()::upgrade);
        assertEquals("earlier_release", refusal.code());
        assertTrue(refusal.getMessage().contains("of the user " + role), refusal.getMessage());

        cluster.query("GRANT USAGE ON SCHEMA " + other.schema() + " TO " + role);
        assertEquals(1, board.maintenance().upgrade().fromFormat());
        assertTrue(stored.notices().toString().contains("of the user " + role), stored.notices()::toString);
    }

    @Test
    void aWorkerOfThisReleaseIsNotMistakenWhateverItsPoolIsCalled() throws IOException {
        StoredBoard stored = StoredBoard.empty(1, "postgres", temporary);
        PGSimpleDataSource pool = new PGSimpleDataSource();
        pool.setUrl(cluster.jdbcUrl() + "&ApplicationName=kanban");
        Board board = closing(
                Kanban.at(pool, stored.schema()).environment(environment()).open());
        closing(Worker.on(board).start(job -> Outcome.done("out")));
        long first = board.tasks().create(task("before")).id();
        eventually(() -> board.tasks().get(first).status() == TaskStatus.DONE);

        assertEquals(List.of(), board.maintenance().upgrade().earlierPrograms());

        long second = board.tasks().create(task("after")).id();
        eventually(() -> board.tasks().get(second).status() == TaskStatus.DONE);
    }

    @Test
    void anOpenBoardFollowsADumpOfTheEarlierFormat() throws IOException {
        StoredBoard stored = StoredBoard.of(1, "postgres", temporary);
        String dump = cluster.dump(stored.schema());
        Board board = closing(stored.opener().open());
        board.maintenance().upgrade();
        assertEquals(Store.FORMAT, StoredBoard.format(board));

        cluster.query("DROP SCHEMA " + stored.schema() + " CASCADE; " + dump);

        assertEquals(1, StoredBoard.format(board));
        assertEquals(11, board.tasks().create(task("new")).id());
    }
}

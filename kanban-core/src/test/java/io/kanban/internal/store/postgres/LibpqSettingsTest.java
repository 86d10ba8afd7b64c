package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.testing.PgBouncer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What psql takes from a URL, the environment and its files. The server has no TLS, and asks for plain passwords. */
class LibpqSettingsTest extends PostgresTestBase {
    @ParameterizedTest
    @CsvSource({
        "PGCHANNELBINDING, require, true",
        "PGREQUIRESSL, 1, true",
        "PGREQUIREAUTH, scram-sha-256, false",
        "PGREQUIREAUTH, '!password,!md5', false",
        "PGREQUIREAUTH, none, false"
    })
    void aDemandThatTheServerDoesNotMeetEndsTheLogin(String variable, String value, boolean everyPsqlKnowsIt)
            throws IOException {
        BoardUnusableException refusal =
                assertThrows(BoardUnusableException.class, at(cluster.url(schema), variable, value)::openOrCreate);
        assertEquals("connection_refused", refusal.code(), refusal.getMessage());
        if (everyPsqlKnowsIt) {
            assertFalse(cluster.admitsPsql(forPsql(cluster.url(schema)), environment(variable, value)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sslcrl, PGSSLCRL, /crl",
        "sslcrldir, PGSSLCRLDIR, /crls",
        "sslsni, PGSSLSNI, 0",
        "sslcertmode, PGSSLCERTMODE, require",
        "sslnegotiation, PGSSLNEGOTIATION, direct",
        "gssencmode, PGGSSENCMODE, require",
        "gssdelegation, PGGSSDELEGATION, 1",
        "requirepeer, PGREQUIREPEER, postgres",
        "hostaddr, PGHOSTADDR, 127.0.0.1",
        "min_protocol_version, PGMINPROTOCOLVERSION, 3.2",
        "require_auth, PGREQUIREAUTH, 'md5,!none'",
        "ssl_min_protocol_version, PGSSLMINPROTOCOLVERSION, SSLv3",
        "target_session_attrs, PGTARGETSESSIONATTRS, best",
        "connect_timeout, PGCONNECT_TIMEOUT, soon",
        "service, PGSERVICE, absent"
    })
    void whatCannotBeHonouredIsRefusedByName(String name, String variable, String value) {
        String url = cluster.url(schema);
        String inUrl = assertThrows(InvalidInputException.class, at(url + "&" + name + "=" + value)::open)
                .getMessage();
        assertTrue(inUrl.startsWith(name), inUrl);
        String inherited = assertThrows(InvalidInputException.class, at(url, variable, value)::open)
                .getMessage();
        assertTrue(inherited.contains(variable), inherited);
    }

    @Test
    void aWeakModeDoesNotOverruleAStrictSetting() {
        assertThrows(
                InvalidInputException.class, at(cluster.url(schema) + "&requiressl=1", "PGSSLMODE", "disable")::open);
        assertThrows(
                InvalidInputException.class, at(cluster.url(schema) + "&sslrootcert=system&sslmode=require")::open);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "connect_timeout=0",
                "connect_timeout=-1",
                "connect_timeout=86400000",
                "gssencmode=disable&sslsni=1&sslcompression=0",
                "keepalives=0&client_encoding=UTF8",
                "target_session_attrs=read-write"
            })
    void whatPsqlAcceptsIsAccepted(String parameters) throws IOException {
        assertTrue(cluster.admitsPsql(forPsql(cluster.url(schema)) + "?" + parameters, environment()));
        Board board = closing(at(cluster.url(schema) + "&" + parameters).openOrCreate());
        assertEquals(1, board.tasks().create(task("t")).id());
    }

    @Test
    void theSessionHasTheUsersNameAndOptionsAndNeverTheNameOfTheFirstRelease() {
        String url = cluster.url(schema);
        assertEquals("mine", setting("application_name", url + "&application_name=mine", "PGAPPNAME", "other"));
        assertEquals(
                "other", setting("application_name", url + "&fallback_application_name=last", "PGAPPNAME", "other"));
        assertEquals("last", setting("application_name", url + "&fallback_application_name=last"));
        assertEquals("kanban-2", setting("application_name", url));
        assertEquals("kanban-2", setting("application_name", url, "PGAPPNAME", "kanban"));
        assertEquals("7MB", setting("work_mem", url, "PGOPTIONS", "-c work_mem=7MB"));
    }

    @Test
    void theLocationGainsNoParameterThatTheFirstReleaseRefuses() {
        Map<String, String> environment =
                Map.of("PGAPPNAME", "a", "PGREQUIREAUTH", "md5", "PGCHANNELBINDING", "require", "PGPORT", "1,2");
        assertEquals(
                "postgresql://u@a:1,b:2/d?channel_binding=require&options=-x",
                new ServerUrl("postgresql://?host=a,b&dbname=d&user=u&options=-x", environment).location());
    }

    @Test
    void eachHostGetsItsOwnPassword() throws IOException {
        board();
        Relay gone = closing(new Relay(cluster.port()));
        String first = gone.through(cluster.urlWithoutPassword(schema));
        gone.refuseNewConnections();
        String url = first.replace("/postgres?", ",127.0.0.1:" + cluster.port() + "/postgres?");
        String firstAddress = first.substring(first.indexOf('@') + 1, first.indexOf("/postgres?"));
        Path file =
                privateFile(".pgpass", firstAddress + ":*:*:other\n*:" + cluster.port() + ":*:*:" + cluster.password());
        assertTrue(cluster.admitsPsql(forPsql(url), environment()));
        Board board = closing(at(url).open());
        assertEquals(null, BoardInternals.of(board).boardLocation().password(), "no one password serves the workers");
        closing(at(url + "&passfile=" + Files.move(file, temporary.resolve("moved")))
                .open());

        privateFile(".pgpass", firstAddress + ":*:*:" + cluster.password());
        assertFalse(cluster.admitsPsql(forPsql(url), environment()));
        assertEquals(
                "no_password",
                assertThrows(BoardUnusableException.class, at(url)::open).code());
    }

    @Test
    void aServiceComesAfterTheUrlAndBeforeTheVariables() throws IOException {
        privateFile(
                ".pg_service.conf",
                "[strict]\nsslmode=require\n\n# ours\n[jobs]\ndbname=postgres\nuser=kanban\npassword="
                        + cluster.password() + "\napplication_name=service\n[next]\nsslmode=require\n");
        String server = "postgresql://127.0.0.1:" + cluster.port();
        assertTrue(cluster.admitsPsql(server, environment("PGSERVICE", "jobs")));
        String url = server + "?schema=" + schema;
        assertEquals("service", setting("application_name", url, "PGSERVICE", "jobs", "PGAPPNAME", "variable"));
        assertEquals("url", setting("application_name", url + "&service=jobs&application_name=url"));
        assertThrows(BoardUnusableException.class, at(cluster.url(schema), "PGSERVICE", "strict")::open);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IST", "Atlantis/Lost_City"})
    void aTimeZoneThatTheServerLacksDoesNotMatter(String id) throws IOException {
        PgBouncer bouncer = closing(new PgBouncer(cluster));
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(new SimpleTimeZone(19_800_000, id));
        try {
            for (String url : List.of(cluster.url(schema), bouncer.through(cluster.url(schema)))) {
                try (Board board = at(url).patience(Duration.ofSeconds(5)).openOrCreate()) {
                    assertTrue(board.tasks().create(task("t")).created());
                }
            }
            assertEquals(new SimpleTimeZone(19_800_000, id), TimeZone.getDefault());
        } finally {
            TimeZone.setDefault(before);
        }
    }

    private String setting(String name, String url, String... variables) {
        try (Board board = at(url, variables).openOrCreate()) {
            return Boards.storeOf(board)
                    .read(tx -> Sql.of(tx).first("SELECT current_setting(?)", row -> row.getString(1), name))
                    .orElseThrow();
        }
    }

    private Path privateFile(String name, String content) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(temporary.resolve(name), content), PosixFilePermissions.fromString("rw-------"));
    }

    private static String forPsql(String url) {
        return url.substring(0, url.indexOf('?'));
    }
}

package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.BoardUnusableException;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.TryLaterException;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What needs a server that can be stopped, with TLS, SCRAM, and commits that are not synced by default. */
class OwnServerTest extends PostgresTestBase {
    private static PostgresCluster own;
    private static Path certificate;
    private static Path key;
    private static Path stranger;

    @BeforeAll
    static void startCluster(@TempDir Path directory) throws Exception {
        own = PostgresCluster.start("synchronous_commit = off", "wal_writer_delay = 10s");
        KeyStore keys = newKeys(directory.resolve("keys.p12"));
        stranger = own.file(
                "stranger.crt",
                pem(
                        "CERTIFICATE",
                        newKeys(directory.resolve("other.p12"))
                                .getCertificate("s")
                                .getEncoded()));
        certificate = own.file(
                "data/server.crt", pem("CERTIFICATE", keys.getCertificate("s").getEncoded()));
        key = own.file(
                "data/server.key",
                pem("PRIVATE KEY", keys.getKey("s", "changeit".toCharArray()).getEncoded()));
        own.file(
                "data/pg_hba.conf", "hostssl all test 127.0.0.1/32 cert\nhostssl all all 127.0.0.1/32 scram-sha-256\n");
        own.query("ALTER SYSTEM SET ssl = on");
        own.query("ALTER SYSTEM SET ssl_ca_file = 'server.crt'");
        own.stopServer();
        own.startServer();
    }

    @AfterAll
    static void stopCluster() {
        if (own != null) {
            own.close();
        }
    }

    @Override
    PostgresCluster cluster() {
        return own;
    }

    @Test
    void anAcknowledgedWriteSurvivesACrashAndTheNextWaitsForTheServer() throws Exception {
        Board board = board();
        long first = board.tasks().create(task("before")).id();
        own.crashServer();
        Future<Long> second =
                inBackground(() -> board.tasks().create(task("during")).id());
        Future<Board> opening = inBackground(this::board);
        try {
            eventually(() -> notices.size() == 2);
        } finally {
            own.startServer();
        }
        assertTrue(notices.get(0).startsWith("cannot reach the server of " + board.location()), notices.get(0));
        assertTrue(get(second) > first);
        assertEquals(
                List.of("before", "during"),
                get(opening).tasks().list(TaskQuery.all()).map(Task::title).toList());
    }

    @Test
    void aServerThatStaysAwayMeansTryLater() {
        Board board =
                closing(at(own.url(schema)).patience(Duration.ofMillis(200)).openOrCreate());
        own.stopServer();
        try {
            assertEquals(
                    "server_unreachable",
                    assertThrows(TryLaterException.class, board::stats).code());
            TryLaterException opening =
                    assertThrows(TryLaterException.class, at(own.url(schema)).patience(Duration.ZERO)::open);
            assertEquals(
                    "cannot reach the server of " + board.location() + ": the connection was refused",
                    opening.getMessage());
        } finally {
            own.startServer();
        }
        assertEquals(0, board.stats().counts().get(TaskStatus.READY));
    }

    @Test
    void sslmodeDecidesWhatIsChecked() {
        String url = own.url(schema);
        closing(at(url + "&sslmode=require").openOrCreate());
        Board verified = closing(at(url, "PGSSLMODE", "verify-full", "PGSSLROOTCERT", certificate.toString())
                .open());
        assertTrue(
                verified.location().endsWith("&sslmode=verify-full&sslrootcert=" + certificate), verified.location());
        assertRefused("access_denied", url + "&sslmode=disable");
        assertRefused("connection_refused", url + "&sslmode=verify-ca&sslrootcert=" + temporary.resolve("none"));
        assertRefused(
                "connection_refused",
                url.replace("127.0.0.1", "localhost") + "&sslmode=verify-full&sslrootcert=" + certificate);
        assertRefused("connection_refused", PostgresCluster.shared().newBoardUrl() + "&sslmode=require");
    }

    @Test
    void rootCertificatesAreCheckedInEveryModeAsPsqlChecksThem() throws IOException {
        board();
        for (String mode : List.of("allow", "prefer", "require", "verify-ca")) {
            assertAsPsql(false, "PGSSLMODE", mode, "PGSSLROOTCERT", stranger.toString());
            assertAsPsql(true, "PGSSLMODE", mode, "PGSSLROOTCERT", certificate.toString());
        }
        Path byDefault = Files.createDirectory(temporary.resolve(".postgresql")).resolve("root.crt");
        Files.copy(stranger, byDefault);
        assertAsPsql(false, "PGSSLMODE", "require");
        Files.copy(certificate, byDefault, StandardCopyOption.REPLACE_EXISTING);
        assertAsPsql(true, "PGSSLMODE", "verify-full");
        closing(at(PostgresCluster.shared().newBoardUrl()).openOrCreate());
    }

    @Test
    void aFileThatCannotBeHonouredIsRefusedByName() throws IOException {
        String url = own.url(schema) + "&sslmode=require";
        assertRefused("connection_refused", url + "&sslrootcert=" + temporary.resolve("absent"));
        Files.createFile(Files.createDirectory(temporary.resolve(".postgresql")).resolve("root.crl"));
        String message = assertThrows(
                        BoardUnusableException.class, at(url + "&sslrootcert=" + certificate)::openOrCreate)
                .getMessage();
        assertTrue(message.contains("root.crl"), message);
    }

    @Test
    void theSystemsCertificatesVerifyTheChainAndTheName() {
        String url = own.url(schema) + "&sslrootcert=system";
        Board board = closing(at(url, "SSL_CERT_FILE", certificate.toString()).openOrCreate());
        assertTrue(board.location().endsWith("&sslrootcert=system"), board.location());
        assertRefused("connection_refused", url);
        assertThrows(
                BoardUnusableException.class,
                at(url.replace("127.0.0.1", "localhost"), "SSL_CERT_FILE", certificate.toString())::open);
    }

    @Test
    void whatTheLoginMustUseIsEnforced() throws IOException {
        board();
        assertAsPsql(true, "PGCHANNELBINDING", "require");
        closing(at(own.url(schema), "PGREQUIREAUTH", "scram-sha-256").open());
        assertRefused("connection_refused", own.url(schema) + "&require_auth=!scram-sha-256");
    }

    @Test
    void theVersionsOfTlsAreBounded() throws IOException {
        board();
        assertAsPsql(true, "PGSSLMINPROTOCOLVERSION", "TLSv1.3");
        closing(at(own.url(schema), "PGSSLMAXPROTOCOLVERSION", "TLSv1.2", "PGAPPNAME", schema)
                .open());
        assertEquals(
                List.of("TLSv1.2"),
                own.query(
                        "SELECT DISTINCT version FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = '"
                                + schema + "'"));
        own.query("ALTER SYSTEM SET ssl_max_protocol_version = 'TLSv1.2'");
        own.query("SELECT pg_reload_conf()");
        try {
            eventually(() -> own.query("SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
                    .contains("TLSv1.2"));
            assertAsPsql(false, "PGSSLMODE", "require", "PGSSLMINPROTOCOLVERSION", "TLSv1.3");
        } finally {
            own.query("ALTER SYSTEM RESET ssl_max_protocol_version");
            own.query("SELECT pg_reload_conf()");
            eventually(() -> own.query("SELECT version FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
                    .contains("TLSv1.3"));
        }
    }

    @Test
    void scramTellsAWrongPasswordFromNone() {
        assertRefused("wrong_password", own.url(schema).replace(own.password(), "wrong"));
        assertRefused("no_password", own.urlWithoutPassword(schema));
    }

    @Test
    void aClientCertificateTakesThePlaceOfAPassword() throws IOException {
        own.query("CREATE ROLE test LOGIN SUPERUSER");
        String url = own.urlWithoutPassword(schema).replace("kanban@", "test@") + "&sslmode=require";
        assertRefused("access_denied", url);
        Path ownKey = Files.copy(key, temporary.resolve("client.key"));
        Board board = closing(
                at(url + "&sslcert=" + certificate + "&sslkey=" + ownKey).openOrCreate());
        assertEquals(1, board.tasks().create(task("t")).id());

        Path byDefault = Files.createDirectory(temporary.resolve(".postgresql"));
        Files.copy(certificate, byDefault.resolve("postgresql.crt"));
        Files.copy(key, byDefault.resolve("postgresql.key"));
        closing(at(url).open());
        assertRefused("access_denied", url + "&sslcertmode=disable");
    }

    @Test
    void ofSeveralHostsTheOneThatTakesWritesIsUsed() {
        PostgresCluster primary = PostgresCluster.shared();
        String role = "CREATE ROLE roaming LOGIN SUPERUSER PASSWORD 'same'";
        primary.query(role);
        own.query(role + "; ALTER ROLE roaming SET default_transaction_read_only = on");
        String first = "postgresql://roaming:same@127.0.0.1:" + own.port();
        String rest = "/postgres?schema=" + primary.newSchema() + "_roaming";
        BoardOpener readOnly = at(first + rest);
        assertEquals(
                "read_only",
                assertThrows(BoardUnusableException.class, readOnly::openOrCreate)
                        .code());
        closing(at(first + ",127.0.0.1:" + primary.port() + rest).openOrCreate());
        assertEquals(List.of("1"), primary.query("SELECT count(*) FROM pg_namespace WHERE nspname LIKE '%roaming'"));
    }

    private void assertRefused(String code, String url) {
        BoardUnusableException refusal = assertThrows(BoardUnusableException.class, at(url)::open);
        assertEquals(code, refusal.code(), refusal.getMessage());
    }

    private void assertAsPsql(boolean admitted, String... variables) throws IOException {
        String url = own.url(schema);
        Map<String, String> environment = environment(variables);
        assertEquals(
                admitted, own.admitsPsql(url.substring(0, url.indexOf('?')), environment), "psql with " + environment);
        if (admitted) {
            at(url, variables).open().close();
        } else {
            assertEquals(
                    "connection_refused",
                    assertThrows(BoardUnusableException.class, at(url, variables)::open, environment::toString)
                            .code());
        }
    }

    private static KeyStore newKeys(Path store) throws Exception {
        List<String> keytool = new ArrayList<>(
                List.of(System.getProperty("java.home") + "/bin/keytool", "-keystore", store.toString()));
        keytool.addAll(List.of(
                "-genkeypair -keyalg RSA -keysize 2048 -alias s -dname CN=test -ext san=ip:127.0.0.1 -storepass changeit"
                        .split(" ")));
        assertEquals(0, new ProcessBuilder(keytool).start().waitFor());
        return KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
    }

    private static String pem(String kind, byte[] der) {
        return "-----BEGIN " + kind + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + kind
                + "-----\n";
    }
}

package io.kanban.internal.store.postgres;

import io.kanban.internal.store.postgres.settings.DriverSettings;
import io.kanban.internal.store.postgres.settings.ServerUrl;
import io.kanban.internal.store.postgres.settings.UtcLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * Connects to the first suitable host of a URL. The driver could choose the host, but would use one password for all.
 */
final class Connector {
    private final ServerUrl url;
    private final DriverSettings settings;
    private final Map<String, String> passwords;
    private final List<String> hosts;
    private final String target;
    private volatile @Nullable String lastHost;
    private volatile boolean pooled;
    private volatile boolean seeksWrites;
    private volatile boolean zoneRefused;

    /** @param passwords by host, for those that have one */
    Connector(ServerUrl url, DriverSettings settings, Map<String, String> passwords) {
        this.url = url;
        this.settings = settings;
        this.passwords = passwords;
        hosts = new ArrayList<>(url.hosts());
        if (url.settings().is("load_balance_hosts", "random")) {
            Collections.shuffle(hosts);
        }
        target = url.settings().get("target_session_attrs").orElse(hosts.size() > 1 ? "read-write" : "any");
    }

    /** Prefers a host that takes writes from now on, if {@code target_session_attrs} allows a choice. */
    void seekWrites() {
        seeksWrites = hosts.size() > 1;
    }

    Connection connect() throws SQLException {
        List<SQLException> failures = new ArrayList<>();
        for (String wanted : targets()) {
            failures.clear();
            for (String host : lastHostFirst()) {
                try {
                    Connection connection = connectInKnownZone(host, wanted);
                    lastHost = host;
                    return connection;
                } catch (SQLException failed) {
                    failures.add(failed);
                }
            }
        }
        // Choose which failure to report. On the first connection prefer a permanent one, such as a wrong password,
        // since it explains the most. Later prefer a temporary one, so that the caller keeps waiting for that host.
        boolean wasOpen = lastHost != null;
        throw failures.stream()
                .filter(failed -> ServerFailure.connecting(failed).mayPass() == wasOpen)
                .findFirst()
                .orElse(failures.get(0));
    }

    private List<String> targets() {
        return switch (target) {
            case "prefer-standby" -> List.of("standby", "any");
            case "any", "primary" -> seeksWrites ? List.of("read-write", target) : List.of(target);
            default -> List.of(target);
        };
    }

    /** Tries the last host that worked first, so that new connections do not each wait for a host that is down. */
    private List<String> lastHostFirst() {
        List<String> order = new ArrayList<>(hosts);
        Collections.rotate(order, -Math.max(0, order.indexOf(lastHost)));
        return order;
    }

    private Connection connectInKnownZone(String host, String wanted) throws SQLException {
        boolean inUtc = zoneRefused;
        try {
            return checked(logIn(host, inUtc), host, wanted);
        } catch (SQLException failed) {
            if (inUtc || !ServerFailure.connecting(failed).refusedTimeZone()) {
                throw failed;
            }
            zoneRefused = true;
            return checked(logIn(host, true), host, wanted);
        }
    }

    private Connection checked(Connection connection, String host, String wanted) throws SQLException {
        try {
            if (!host.equals(lastHost) || !wanted.equals("any")) {
                ServerProbe probe = ServerProbe.of(connection);
                if (!probe.is(wanted)) {
                    throw new SQLException("no host is " + wanted + "; " + host + " is " + probe.describe(), "08001");
                } else if (probe.pooled()) {
                    pooled = true;
                }
            }
            if (pooled) {
                Pooler.setPrepareThreshold(connection, 0); // For the pool's own checks, which run outside a Session.
            }
            return connection;
        } catch (SQLException unfit) {
            connection.close();
            throw unfit;
        }
    }

    /** Of two modes, the second is tried when the first fails on TLS or on pg_hba.conf, as libpq does. */
    private Connection logIn(String host, boolean inUtc) throws SQLException {
        List<String> modes = settings.sslModes();
        try {
            return logIn(host, modes.get(0), inUtc);
        } catch (SQLException failed) {
            ServerFailure first = ServerFailure.connecting(failed);
            if (modes.size() == 1 || first.lacksPassword() || !(first.failedTls() || first.is("08004", "28000"))) {
                throw failed;
            }
            try {
                return logIn(host, modes.get(1), inUtc);
            } catch (SQLException again) {
                throw first.failedTls() && ServerFailure.connecting(again).is("28000") ? failed : again;
            }
        }
    }

    private Connection logIn(String host, String sslMode, boolean inUtc) throws SQLException {
        // Given no password at all, the driver would look in the process's own environment.
        Properties properties = settings.properties(sslMode, passwords.getOrDefault(host, ""));
        String jdbcUrl = url.jdbcUrl(host);
        try {
            return inUtc
                    ? UtcLogin.connect(jdbcUrl, properties)
                    : Objects.requireNonNull(new Driver().connect(jdbcUrl, properties));
        } catch (SQLException refused) {
            // Only with SCRAM does the driver itself tell a missing password from a wrong one.
            boolean missing = !passwords.containsKey(host)
                    && ServerFailure.connecting(refused).is("28P01");
            throw missing ? new SQLException("no password was given", "08004") : refused;
        }
    }
}

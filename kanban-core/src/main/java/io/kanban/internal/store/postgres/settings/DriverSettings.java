package io.kanban.internal.store.postgres.settings;

import io.kanban.BoardUnusableException;
import io.kanban.internal.model.Variables;
import io.kanban.internal.spi.LoginFiles;
import io.kanban.internal.spi.LoginFiles.TlsFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.PGProperty;

/** Makes the driver do with a URL's settings what libpq does with them. */
public final class DriverSettings {
    /** Where the distributions keep the certificates that OpenSSL trusts. */
    private static final List<String> SYSTEM_ROOTS = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private static final int MOST_SECONDS = Integer.MAX_VALUE / 1_000;

    private final UrlSettings settings;
    private final LoginFiles files;
    private final Properties common = new Properties();
    private final List<String> sslModes;

    public DriverSettings(ServerUrl url, Map<String, String> environment) {
        settings = url.settings();
        files = new LoginFiles(environment);
        Path roots = roots(environment);
        sslModes = sslModes(roots);
        set("sslrootcert", roots.toString());
        setClientCertificate();
        setDemands();
        set("user", url.user());
        set("ApplicationName", ApplicationName.of(settings));
        settings.get("options").ifPresent(options -> set("options", options));
        settings.get("krbsrvname").ifPresent(name -> set("kerberosServerName", name));
        int seconds =
                Integer.parseInt(settings.get("connect_timeout").orElse("10").strip());
        String timeout = Integer.toString(Math.max(0, Math.min(MOST_SECONDS, seconds)));
        set("connectTimeout", timeout);
        set("socketTimeout", timeout); // Bounds the login; each transaction sets its own.
        set("loginTimeout", "0"); // Any other value moves the login to another thread, out of UtcLogin's reach.
        set("tcpKeepAlive", Boolean.toString(!settings.is("keepalives", "0")));
        set("assumeMinServerVersion", "14");
        set("prepareThreshold", "2");
        set("preparedStatementCacheQueries", "512");
        // The server's details quote whole rows, with users' text and tokens.
        set("logServerErrorDetail", "false");
    }

    /** The driver's modes to try, in order. */
    public List<String> sslModes() {
        return sslModes;
    }

    public Properties properties(String sslMode, String password) {
        Properties properties = new Properties();
        properties.putAll(common);
        properties.setProperty("sslmode", sslMode);
        properties.setProperty("password", password);
        return properties;
    }

    private Path roots(Map<String, String> environment) {
        if (!settings.trustsSystem()) {
            return settings.get("sslrootcert").map(Path::of).orElse(files.tls(TlsFile.ROOTS));
        }
        return Stream.concat(
                        Variables.find(environment, "SSL_CERT_FILE").stream(),
                        SYSTEM_ROOTS.stream().filter(file -> Files.exists(Path.of(file))))
                .map(Path::of)
                .findFirst()
                .orElseThrow(() -> refusal(
                        "sslrootcert is system, and the system's certificates were not found",
                        "Name their file in SSL_CERT_FILE."));
    }

    /** Given root certificates, libpq verifies the server in every mode. The driver does so only in the verify modes. */
    private List<String> sslModes(Path roots) {
        String mode = settings.sslMode();
        boolean demanded = mode.equals("require") && settings.get("sslrootcert").isPresent();
        if (mode.equals("disable") || !(demanded || Files.exists(roots))) {
            return List.of(mode);
        }
        Path revoked = files.tls(TlsFile.REVOCATIONS);
        if (Files.exists(revoked)) {
            throw refusal(
                    "the revocation list " + revoked + " is not supported",
                    "kanban will not connect while that file is there.");
        }
        return switch (mode) {
            case "allow" -> List.of("disable", "verify-ca");
            case "prefer" -> List.of("verify-ca", "disable");
            case "require" -> List.of("verify-ca");
            default -> List.of(mode);
        };
    }

    private void setClientCertificate() {
        if (settings.is("sslcertmode", "disable")) {
            set("sslcert", "");
            set("sslkey", "");
            return;
        }
        Optional<String> certificate = settings.get("sslcert").or(() -> defaultFile(TlsFile.CERTIFICATE));
        certificate.ifPresent(file -> set("sslcert", file));
        settings.get("sslkey")
                .or(() -> certificate.flatMap(
                        present -> defaultFile(TlsFile.DER_KEY).or(() -> defaultFile(TlsFile.PEM_KEY))))
                .ifPresent(file -> set("sslkey", file));
    }

    private Optional<String> defaultFile(TlsFile file) {
        return Optional.of(files.tls(file)).filter(Files::exists).map(Path::toString);
    }

    private void setDemands() {
        demand("channel_binding", "channelBinding");
        demand("require_auth", "requireAuth");
        demand("sslnegotiation", "sslNegotiation");
        if (settings.is("ssl_min_protocol_version", "TLSv1.3")) {
            allowOnly("TLSv1.3");
        } else if (settings.is("ssl_max_protocol_version", "TLSv1.2")) {
            allowOnly("TLSv1.2");
        }
    }

    /** A library user may bring an older driver, which would pass over a property that it does not know. */
    private void demand(String name, String property) {
        settings.get(name).ifPresent(value -> {
            if (PGProperty.forName(property) == null
                    && !List.of("disable", "prefer", "postgres").contains(value)) {
                throw refusal(
                        "this version of the PostgreSQL driver cannot honour " + name,
                        "Upgrade org.postgresql:postgresql.");
            }
            set(property, value);
        });
    }

    private void allowOnly(String tlsVersion) {
        set("sslfactory", TlsSockets.class.getName());
        set(TlsSockets.VERSION, tlsVersion);
    }

    private void set(String property, String value) {
        common.setProperty(property, value);
    }

    private static BoardUnusableException refusal(String message, String hint) {
        return new BoardUnusableException("connection_refused", message, hint);
    }
}

package io.kanban.internal.spi;

import io.kanban.internal.model.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where libpq, and so kanban, looks for the files that a connection to PostgreSQL needs. It opens none of them. */
public final class LoginFiles {
    /** The parameters of a URL that name a file. */
    public static final List<String> PARAMETERS = List.of("sslrootcert", "sslcert", "sslkey", "passfile");

    /** The variables that name a file. */
    public static final List<String> VARIABLES = List.of(
            "PGPASSFILE",
            "PGSERVICEFILE",
            "PGSSLROOTCERT",
            "PGSSLCERT",
            "PGSSLKEY",
            "SSL_CERT_FILE",
            "KANBAN_PASSFILE");

    private final Map<String, String> environment;

    /** The files in {@code ~/.postgresql} that serve where no setting names another. */
    public enum TlsFile {
        ROOTS("root.crt"),
        REVOCATIONS("root.crl"),
        CERTIFICATE("postgresql.crt"),
        DER_KEY("postgresql.pk8"),
        PEM_KEY("postgresql.key");

        private final String fileName;

        TlsFile(String fileName) {
            this.fileName = fileName;
        }
    }

    public LoginFiles(Map<String, String> environment) {
        this.environment = environment;
    }

    public Optional<Path> passwords() {
        return variable("HOME").map(home -> Path.of(home, ".pgpass"));
    }

    /** The user's service file, and then the system's. */
    public List<Path> services() {
        Optional<Path> users = variable("PGSERVICEFILE")
                .map(Path::of)
                .or(() -> variable("HOME").map(home -> Path.of(home, ".pg_service.conf")));
        Path systems = Path.of(variable("PGSYSCONFDIR").orElse("/etc/postgresql-common"), "pg_service.conf");
        return Stream.concat(users.stream(), Stream.of(systems)).toList();
    }

    public Path tls(TlsFile file) {
        return Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".postgresql", file.fileName);
    }

    /** Every file that may be read although no parameter or variable names it. */
    public List<Path> defaults() {
        List<Path> files = new ArrayList<>(services());
        passwords().ifPresent(files::add);
        for (TlsFile file : TlsFile.values()) {
            files.add(tls(file));
        }
        return files;
    }

    private Optional<String> variable(String name) {
        return Variables.find(environment, name);
    }
}

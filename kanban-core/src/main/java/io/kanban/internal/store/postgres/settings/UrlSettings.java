package io.kanban.internal.store.postgres.settings;

import io.kanban.InvalidInputException;
import io.kanban.internal.model.Variables;
import io.kanban.internal.spi.LoginFiles;
import io.kanban.internal.text.Checks;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * libpq's settings and kanban's own: those of a URL, completed from its service and then from the {@code PG*}
 * variables. A setting is either honoured or refused by its name, because ignoring one could weaken a connection.
 */
public final class UrlSettings {
    private static final String METHOD = "(none|password|md5|gss|sspi|scram-sha-256)";

    private static final List<Rule> RULES = List.of(
            any("schema", ""),
            new Rule("pool_size", "", "[1-9]\\d{0,2}|1000", "must be a whole number from 1 to 1000"),
            any("host", "PGHOST"),
            any("port", "PGPORT"),
            any("dbname", "PGDATABASE"),
            any("user", "PGUSER"),
            any("password", ""), // PGPASSWORD ranks below the file that a dispatcher gives its workers.
            any("passfile", "PGPASSFILE"),
            any("service", "PGSERVICE"),
            any("options", "PGOPTIONS"),
            any("application_name", "PGAPPNAME"),
            any("fallback_application_name", ""),
            new Rule(
                    "connect_timeout",
                    "PGCONNECT_TIMEOUT",
                    "\\s*[-+]?\\d{1,9}\\s*",
                    "must be a whole number of seconds"),
            oneOf("keepalives", "", "0", "1"),
            new Rule("client_encoding", "", "(?i)utf-?8|auto", "must be UTF8"),
            oneOf(
                    "target_session_attrs",
                    "PGTARGETSESSIONATTRS",
                    "any",
                    "read-write",
                    "read-only",
                    "primary",
                    "standby",
                    "prefer-standby"),
            oneOf("load_balance_hosts", "PGLOADBALANCEHOSTS", "disable", "random"),
            oneOf("sslmode", "PGSSLMODE", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
            oneOf("requiressl", "PGREQUIRESSL", "0", "1"),
            any("sslrootcert", "PGSSLROOTCERT"),
            any("sslcert", "PGSSLCERT"),
            any("sslkey", "PGSSLKEY"),
            oneOf("sslcertmode", "PGSSLCERTMODE", "disable", "allow"),
            oneOf("sslnegotiation", "PGSSLNEGOTIATION", "postgres", "direct"),
            oneOf("sslcompression", "PGSSLCOMPRESSION", "0", "1"), // No supported server agrees to compress.
            oneOf("sslsni", "PGSSLSNI", "1"),
            oneOf("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION", "TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"),
            oneOf("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION", "TLSv1.2", "TLSv1.3"),
            oneOf("channel_binding", "PGCHANNELBINDING", "disable", "prefer", "require"),
            new Rule(
                    "require_auth",
                    "PGREQUIREAUTH",
                    "|(!?)" + METHOD + "(,\\1" + METHOD + "){0,5}",
                    "must list some of none, password, md5, gss, sspi and scram-sha-256, all with a ! or all without"),
            oneOf("gssencmode", "PGGSSENCMODE", "disable", "prefer"),
            oneOf("gssdelegation", "PGGSSDELEGATION", "0"),
            any("krbsrvname", "PGKRBSRVNAME"),
            oneOf("min_protocol_version", "PGMINPROTOCOLVERSION", "3.0"),
            oneOf("max_protocol_version", "PGMAXPROTOCOLVERSION", "3.0", "3.2", "latest"),
            unsupported("hostaddr", "PGHOSTADDR"),
            unsupported("requirepeer", "PGREQUIREPEER"),
            unsupported("sslcrl", "PGSSLCRL"),
            unsupported("sslcrldir", "PGSSLCRLDIR"),
            unsupported("sslpassword", ""),
            unsupported("sslkeylogfile", ""),
            unsupported("gsslib", ""),
            unsupported("keepalives_idle", ""),
            unsupported("keepalives_interval", ""),
            unsupported("keepalives_count", ""),
            unsupported("tcp_user_timeout", ""),
            unsupported("replication", ""),
            unsupported("scram_client_key", ""),
            unsupported("scram_server_key", ""),
            unsupported("oauth_issuer", ""),
            unsupported("oauth_client_id", ""),
            unsupported("oauth_client_secret", ""),
            unsupported("oauth_scope", ""));

    /**
     * The only inherited settings that go into the URL which workers get, because a worker may run release 1, and that
     * refuses other parameters. The other settings reach workers through their environment.
     */
    private static final Set<String> INHERITED_INTO_URL =
            Set.of("sslmode", "sslrootcert", "sslcert", "sslkey", "channel_binding", "connect_timeout");

    private static final Set<String> NEVER_PARAMETERS = Set.of("host", "port", "dbname", "user", "password");

    private final Map<String, String> values;
    private final Map<String, String> origins = new HashMap<>();

    /** An empty {@code variable} means that there is none. */
    private record Rule(String name, String variable, String pattern, String problem) {}

    UrlSettings(Map<String, String> ofUrl, Map<String, String> environment) {
        values = new TreeMap<>(ofUrl);
        get("service")
                .or(() -> Variables.find(environment, "PGSERVICE"))
                .ifPresent(service -> ServiceFile.settingsOf(service, environment)
                        .forEach((name, value) -> inherit(name, value, "the service file")));
        for (Rule rule : RULES) {
            Variables.find(environment, rule.variable())
                    .ifPresent(value -> inherit(rule.name(), value, rule.variable()));
            if (values.containsKey(rule.name()) && !values.get(rule.name()).matches(rule.pattern())) {
                throw refusal(rule.name(), rule.problem());
            }
        }
        LoginFiles.PARAMETERS.forEach(this::makeAbsolute);
        checkTogether();
    }

    static boolean isKnown(String name) {
        return RULES.stream().anyMatch(rule -> rule.name().equals(name));
    }

    public Optional<String> get(String name) {
        return Variables.find(values, name);
    }

    public boolean is(String name, String value) {
        return value.equals(values.get(name));
    }

    String sslMode() {
        return get("sslmode").orElse(is("requiressl", "1") ? "require" : trustsSystem() ? "verify-full" : "prefer");
    }

    boolean trustsSystem() {
        return is("sslrootcert", "system");
    }

    /** What follows the question mark in the board's full URL. */
    Map<String, String> parameters() {
        Map<String, String> shown = new TreeMap<>(values);
        shown.keySet()
                .removeIf(name -> NEVER_PARAMETERS.contains(name)
                        || (origins.containsKey(name) && !INHERITED_INTO_URL.contains(name)));
        shown.remove("schema", ServerUrl.DEFAULT_SCHEMA);
        return shown;
    }

    private void inherit(String name, String value, String origin) {
        if (values.putIfAbsent(name, value) == null) {
            origins.put(name, origin);
        }
    }

    /** Makes a path absolute, because workers get the URL and start in other directories. */
    private void makeAbsolute(String name) {
        try {
            get(name)
                    .filter(file -> !(name.equals("sslrootcert") && trustsSystem()))
                    .ifPresent(file ->
                            values.put(name, Path.of(file).toAbsolutePath().toString()));
        } catch (InvalidPathException bad) {
            throw refusal(name, "is a path that cannot be used");
        }
    }

    private void checkTogether() {
        boolean mayBePlain = List.of("disable", "allow", "prefer").contains(sslMode());
        if (is("requiressl", "1") && mayBePlain) {
            throw refusal("requiressl", "contradicts sslmode=" + sslMode());
        } else if (trustsSystem() && !sslMode().equals("verify-full")) {
            throw refusal("sslrootcert", "may be system only with sslmode=verify-full");
        } else if (is("sslnegotiation", "direct") && mayBePlain) {
            throw refusal("sslnegotiation", "may be direct only with sslmode=require or stricter");
        } else if (is("ssl_min_protocol_version", "TLSv1.3") && is("ssl_max_protocol_version", "TLSv1.2")) {
            throw refusal("ssl_min_protocol_version", "is above ssl_max_protocol_version");
        }
    }

    private InvalidInputException refusal(String name, String problem) {
        return Checks.invalid(
                name + (origins.containsKey(name) ? ", which " + origins.get(name) + " sets, " : " ") + problem);
    }

    private static Rule any(String name, String variable) {
        return new Rule(name, variable, "(?s).*", "");
    }

    private static Rule oneOf(String name, String variable, String... choices) {
        String problem = (choices.length == 1 ? "must be " : "must be one of ") + String.join(", ", choices);
        return new Rule(name, variable, String.join("|", choices).replace(".", "\\."), problem);
    }

    private static Rule unsupported(String name, String variable) {
        return new Rule(name, variable, "", "is not supported, and kanban will not connect while it is set");
    }
}

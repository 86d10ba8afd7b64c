package io.kanban.internal.store.postgres;

import io.kanban.InvalidInputException;
import io.kanban.internal.text.Checks;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code postgresql://} URL, completed from the usual {@code PG*} variables. No error quotes any part of it: in a URL
 * that is wrong, any part may be a piece of the password.
 */
final class ServerUrl {
    static final String DEFAULT_SCHEMA = "kanban";

    private static final Pattern HOST = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
    private static final List<String> FILES = List.of("sslrootcert", "sslcert", "sslkey");
    private static final List<String> PARAMETERS = List.of(
            "schema",
            "user",
            "password",
            "sslmode",
            "sslrootcert",
            "sslcert",
            "sslkey",
            "channel_binding",
            "connect_timeout",
            "pool_size");

    private final Map<String, String> parameters = new TreeMap<>();
    private final List<String> hosts = new ArrayList<>();
    private final String database;
    private final String user;
    private final String schema;
    private final @Nullable String password;

    ServerUrl(String text, Map<String, String> environment) {
        String rest = text.substring(text.indexOf("://") + 3);
        int query = rest.indexOf('?');
        if (query >= 0) {
            readParameters(rest.substring(query + 1));
            rest = rest.substring(0, query);
        }
        int slash = rest.indexOf('/');
        String path = slash < 0 ? "" : rest.substring(slash + 1);
        if (path.contains("@") || path.contains("/")) {
            throw invalid("has a / or an @ in its database name");
        }
        String authority = slash < 0 ? rest : rest.substring(0, slash);
        int at = authority.lastIndexOf('@');
        if (at >= 0) {
            readUser(authority.substring(0, at));
        }
        readHosts(authority.substring(at + 1), environment);
        inherit(environment);
        password = parameters.remove("password");
        user = Objects.requireNonNullElse(parameters.remove("user"), System.getProperty("user.name"));
        database = path.isEmpty() ? variable(environment, "PGDATABASE").orElse(user) : decode(path);
        schema = checkSchema(parameters.getOrDefault("schema", DEFAULT_SCHEMA));
        parameters.remove("schema", DEFAULT_SCHEMA);
        checkParameters();
    }

    static String checkSchema(String name) {
        if (Checks.name("schema", name).getBytes(StandardCharsets.UTF_8).length > 63) {
            throw Checks.invalid("the schema's name is longer than PostgreSQL's limit of 63 bytes");
        }
        if (name.startsWith("pg_") || name.equals("$user")) {
            throw Checks.invalid("PostgreSQL reserves the schema name $user, and those that start with pg_");
        }
        return name;
    }

    static Optional<String> variable(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Each is {@code host:port}. */
    List<String> hosts() {
        return hosts;
    }

    String database() {
        return database;
    }

    String user() {
        return user;
    }

    String schema() {
        return schema;
    }

    @Nullable
    String password() {
        return password;
    }

    int poolSize() {
        return number("pool_size", 10);
    }

    /** The URL in full, without its password, for messages and for workers. */
    String location() {
        StringBuilder url = new StringBuilder("postgresql://" + encode(user) + "@" + address());
        char separator = '?';
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            url.append(separator).append(parameter.getKey()).append('=');
            url.append(encode(parameter.getValue()).replace("%2F", "/"));
            separator = '&';
        }
        return url.toString();
    }

    String jdbcUrl() {
        return "jdbc:postgresql://" + address();
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        parameters.forEach((name, value) -> {
            if (name.startsWith("ssl")) {
                properties.setProperty(name, value);
            }
        });
        properties.setProperty("user", user);
        properties.setProperty("channelBinding", parameters.getOrDefault("channel_binding", "prefer"));
        String timeout = Integer.toString(number("connect_timeout", 10));
        properties.setProperty("connectTimeout", timeout);
        properties.setProperty("socketTimeout", timeout); // Bounds the login; each transaction sets its own.
        if (hosts.size() > 1) {
            properties.setProperty("targetServerType", "primary");
        }
        return properties;
    }

    private String address() {
        return String.join(",", hosts) + "/" + encode(database);
    }

    private void readParameters(String query) {
        for (String pair : query.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0 && PARAMETERS.contains(pair.substring(0, equals))) {
                parameters.put(pair.substring(0, equals), decode(pair.substring(equals + 1)));
            } else if (!pair.isEmpty()) {
                throw invalid("has a parameter other than " + String.join(", ", PARAMETERS));
            }
        }
    }

    private void readUser(String userInfo) {
        int colon = userInfo.indexOf(':');
        if (colon >= 0) {
            parameters.putIfAbsent("password", decode(userInfo.substring(colon + 1)));
        }
        if (colon != 0 && !userInfo.isEmpty()) {
            parameters.putIfAbsent("user", decode(colon < 0 ? userInfo : userInfo.substring(0, colon)));
        }
    }

    private void readHosts(String given, Map<String, String> environment) {
        String list = given.isEmpty() ? variable(environment, "PGHOST").orElse("localhost") : given;
        if (decode(list).startsWith("/")) {
            throw Checks.invalid("the board's host is a socket directory, and kanban connects over TCP only");
        }
        for (String host : list.split(",", -1)) {
            Matcher parts = HOST.matcher(host);
            if (!parts.matches()) {
                throw invalid("has a host that is not NAME, NAME:PORT or [IPv6]:PORT");
            }
            String port = parts.group(2) != null
                    ? parts.group(2)
                    : variable(environment, "PGPORT").orElse("5432");
            if (!inRange(port, 65_535)) {
                throw invalid("needs a port from 1 to 65535, in itself or in PGPORT");
            }
            hosts.add(parts.group(1) + ":" + Integer.parseInt(port));
        }
    }

    private void inherit(Map<String, String> environment) {
        for (String name : List.of("user", "sslmode", "sslrootcert", "sslcert", "sslkey", "connect_timeout")) {
            variable(environment, "PG" + name.toUpperCase(Locale.ROOT))
                    .ifPresent(value -> parameters.putIfAbsent(name, value));
        }
    }

    private void checkParameters() {
        requireOneOf("sslmode", SSL_MODES);
        requireOneOf("channel_binding", List.of("disable", "prefer", "require"));
        number("connect_timeout", 1);
        poolSize();
        try {
            // Workers get the URL, and start in other directories.
            FILES.forEach(name -> parameters.computeIfPresent(
                    name, (same, file) -> Path.of(file).toAbsolutePath().toString()));
        } catch (InvalidPathException bad) {
            throw invalid("names a certificate or key file whose path cannot be used");
        }
    }

    private void requireOneOf(String name, List<String> choices) {
        if (!choices.contains(parameters.getOrDefault(name, choices.get(0)))) {
            throw Checks.invalid(name + " must be one of " + String.join(", ", choices));
        }
    }

    private int number(String name, int otherwise) {
        String text = parameters.getOrDefault(name, Integer.toString(otherwise));
        if (!inRange(text, 1_000)) {
            throw Checks.invalid(name + " must be a whole number from 1 to 1000");
        }
        return Integer.parseInt(text);
    }

    private static boolean inRange(String text, int most) {
        return Checks.isId(text) && text.length() < 6 && Integer.parseInt(text) > 0 && Integer.parseInt(text) <= most;
    }

    private static String decode(String text) {
        String decoded;
        try {
            decoded = URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException bad) {
            throw invalid("has a % that two hexadecimal digits do not follow");
        }
        return Checks.text("the board's URL", decoded);
    }

    private static InvalidInputException invalid(String problem) {
        return new InvalidInputException(
                "invalid_input",
                "the board's URL " + problem,
                "Write postgresql://user@host:port/db?schema=NAME. In a password, write / ? % as %2F %3F %25.");
    }

    @Override
    public String toString() {
        return location();
    }
}

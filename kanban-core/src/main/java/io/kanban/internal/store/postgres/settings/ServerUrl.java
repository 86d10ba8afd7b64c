package io.kanban.internal.store.postgres.settings;

import io.kanban.InvalidInputException;
import io.kanban.internal.text.Checks;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A {@code postgresql://} URL, completed as psql completes it. No error quotes any part of it: in a URL
 * that is wrong, any part may be a piece of the password.
 */
public final class ServerUrl {
    public static final String DEFAULT_SCHEMA = "kanban";

    private static final Pattern HOST = Pattern.compile("(\\[[0-9A-Fa-f:.]+]|[\\w.-]+)(?::(\\d{1,5}))?");
    private static final Pattern BARE_IPV6 = Pattern.compile("([0-9A-Fa-f]*:){2,7}[0-9A-Fa-f.]*");

    private final UrlSettings settings;
    private final List<String> hosts = new ArrayList<>();
    private final String database;
    private final String user;
    private final String schema;

    public ServerUrl(String text, Map<String, String> environment) {
        Map<String, String> given = new HashMap<>();
        String rest = text.substring(text.indexOf("://") + 3);
        int query = rest.indexOf('?');
        if (query >= 0) {
            readParameters(rest.substring(query + 1), given);
            rest = rest.substring(0, query);
        }
        int slash = rest.indexOf('/');
        String path = slash < 0 ? "" : rest.substring(slash + 1);
        if (path.contains("@") || path.contains("/")) {
            throw invalid("has a / or an @ in its database name");
        } else if (!path.isEmpty()) {
            given.putIfAbsent("dbname", decode(path));
        }
        String authority = slash < 0 ? rest : rest.substring(0, slash);
        int at = authority.lastIndexOf('@');
        if (at >= 0) {
            readUser(authority.substring(0, at), given);
        }
        if (at + 1 < authority.length()) {
            given.putIfAbsent("host", decode(authority.substring(at + 1)));
        }
        schema = checkSchema(given.getOrDefault("schema", DEFAULT_SCHEMA));
        settings = new UrlSettings(given, environment);
        readHosts(given.containsKey("port"));
        user = settings.get("user").orElse(System.getProperty("user.name"));
        database = settings.get("dbname").orElse(user);
    }

    public static String checkSchema(String name) {
        if (Checks.name("schema", name).getBytes(StandardCharsets.UTF_8).length > 63) {
            throw Checks.invalid("the schema's name is longer than PostgreSQL's limit of 63 bytes");
        }
        if (name.startsWith("pg_") || name.equals("$user")) {
            throw Checks.invalid("PostgreSQL reserves the schema name $user, and those that start with pg_");
        }
        return name;
    }

    public static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Each is {@code host:port}. */
    public List<String> hosts() {
        return hosts;
    }

    String database() {
        return database;
    }

    String user() {
        return user;
    }

    public String schema() {
        return schema;
    }

    public @Nullable String password() {
        return settings.get("password").orElse(null);
    }

    public UrlSettings settings() {
        return settings;
    }

    public int poolSize() {
        return Integer.parseInt(settings.get("pool_size").orElse("10"));
    }

    /** The URL in full, without its password, for messages and for workers. */
    public String location() {
        StringBuilder url = new StringBuilder("postgresql://" + encode(user) + "@" + address());
        char separator = '?';
        for (Map.Entry<String, String> parameter : settings.parameters().entrySet()) {
            url.append(separator).append(parameter.getKey()).append('=');
            url.append(encode(parameter.getValue()).replace("%2F", "/"));
            separator = '&';
        }
        return url.toString();
    }

    public String jdbcUrl(String host) {
        return "jdbc:postgresql://" + host + "/" + encode(database);
    }

    private String address() {
        return String.join(",", hosts) + "/" + encode(database);
    }

    private static void readParameters(String query, Map<String, String> given) {
        for (String pair : query.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0 && UrlSettings.isKnown(pair.substring(0, equals))) {
                given.put(pair.substring(0, equals), decode(pair.substring(equals + 1)));
            } else if (!pair.isEmpty()) {
                throw invalid("has a parameter other than schema, pool_size and those of psql");
            }
        }
    }

    private static void readUser(String userInfo, Map<String, String> given) {
        int colon = userInfo.indexOf(':');
        if (colon >= 0) {
            given.putIfAbsent("password", decode(userInfo.substring(colon + 1)));
        }
        if (colon != 0 && !userInfo.isEmpty()) {
            given.putIfAbsent("user", decode(colon < 0 ? userInfo : userInfo.substring(0, colon)));
        }
    }

    /** @param portIsParameter whether the URL has {@code port=}, which overrules a port that follows a host */
    private void readHosts(boolean portIsParameter) {
        String list = settings.get("host").orElse("localhost");
        if (list.startsWith("/")) {
            throw Checks.invalid("the board's host is a socket directory, and kanban connects over TCP only");
        }
        String[] names = list.split(",", -1);
        String[] ports = settings.get("port").orElse("5432").split(",", -1);
        for (int i = 0; i < names.length; i++) {
            Matcher parts = HOST.matcher(BARE_IPV6.matcher(names[i]).matches() ? "[" + names[i] + "]" : names[i]);
            if (!parts.matches()) {
                throw invalid("has a host that is not NAME, NAME:PORT or [IPv6]:PORT");
            }
            String port = parts.group(2);
            if (port == null || portIsParameter) {
                if (ports.length != 1 && ports.length != names.length) {
                    throw invalid("needs one port, or as many as it has hosts");
                }
                port = ports[i % ports.length];
            }
            if (!inRange(port, 65_535)) {
                throw invalid("needs a port from 1 to 65535, in itself or in PGPORT");
            }
            hosts.add(parts.group(1) + ":" + Integer.parseInt(port));
        }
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

package io.kanban.web;

import io.kanban.internal.text.Checks;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where the server listens, and the names that it answers to. */
public record ListenAddress(String host, InetAddress bound, int port, Set<String> allowedNames) {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_.-]+|\\[[0-9a-f:.]+]");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");
    private static final Pattern NUMERIC = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]");

    public static ListenAddress of(String host, int port, List<String> allowedNames) {
        if (port < 0 || port > 65_535) {
            throw Checks.invalid("--port must be from 0 to 65535, not " + port);
        }
        Set<String> names = allowedNames.stream()
                .map(name -> checkedName("--allow-host", name))
                .collect(Collectors.toUnmodifiableSet());
        String name = checkedName("--host", host);
        try {
            return new ListenAddress(name, InetAddress.getByName(name), port, names);
        } catch (UnknownHostException unknown) {
            throw Checks.invalid("--host '" + host + "' is not a known name or address");
        }
    }

    private static String checkedName(String option, String given) {
        String name = given.toLowerCase(Locale.ROOT);
        boolean bareIpv6 = name.indexOf(':') != name.lastIndexOf(':') && !name.startsWith("[");
        name = bareIpv6 ? "[" + name + "]" : name;
        if (!NAME.matcher(name).matches()) {
            throw Checks.invalid(option + " takes a name or an address, with no scheme or port, not '" + given + "'");
        }
        return name;
    }

    public boolean isLoopback() {
        return bound.isLoopbackAddress();
    }

    public String url(int actualPort) {
        return "http://" + (bound.isAnyLocalAddress() ? "127.0.0.1" : host) + ":" + actualPort;
    }

    /**
     * Only known host names are accepted, because a hostile site can make its own name resolve to this server (DNS
     * rebinding). That cannot be done with a numeric address. The port is ignored, since a tunnel changes it.
     */
    boolean answersTo(String hostHeader) {
        String name = hostHeader.toLowerCase(Locale.ROOT).replaceFirst(":\\d*$", "");
        return name.equals(host)
                || allowedNames.contains(name)
                || LOOPBACK.matcher(name).matches()
                || (!isLoopback() && NUMERIC.matcher(name).matches());
    }

    /** Whether a page at this origin is ours. A proxy may have rewritten the Host header, but not the origin. */
    boolean isOwnOrigin(String origin, String hostHeader) {
        try {
            URI page = new URI(origin.toLowerCase(Locale.ROOT));
            return hostHeader.equalsIgnoreCase(page.getRawAuthority())
                    || (page.getHost() != null && allowedNames.contains(page.getHost()));
        } catch (URISyntaxException malformed) {
            return false;
        }
    }
}

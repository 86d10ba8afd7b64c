package io.kanban.internal.webhook;

import io.kanban.internal.text.Checks;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/**
 * Where a webhook is posted. For most chat services the path is the password, so no message and no exception of this
 * class holds more than the scheme, the host and the port.
 */
public final class WebhookUrl {
    private static final int MOST_CHARS = 4_096;
    private static final int HIGHEST_PORT = 65_535;

    private final URI uri;

    private WebhookUrl(URI uri) {
        this.uri = uri;
    }

    public static WebhookUrl parse(String text) {
        Checks.atMost("url", Checks.someText("url", text), MOST_CHARS);
        URI uri;
        try {
            uri = new URI(text.strip());
        } catch (URISyntaxException malformed) {
            throw Checks.invalid("url is malformed at character " + (malformed.getIndex() + 1) + ": "
                    + malformed.getReason().toLowerCase(Locale.ROOT));
        }
        if (!"http".equalsIgnoreCase(uri.getScheme()) && !"https".equalsIgnoreCase(uri.getScheme())) {
            throw Checks.invalid("url must start with http:// or https://");
        }
        if (uri.getRawAuthority() != null && uri.getRawAuthority().contains("@")) {
            throw Checks.invalid("url must not hold a user or a password, which the board would have to store;"
                    + " sign the posts with a secret file instead");
        }
        if (uri.getHost() == null || uri.getPort() == 0 || uri.getPort() > HIGHEST_PORT) {
            throw Checks.invalid("url needs a host of letters, digits, dots and hyphens, and a port from 1 to 65535");
        }
        return new WebhookUrl(uri);
    }

    URI uri() {
        return uri;
    }

    /** The URL without its path and its query. */
    @Override
    public String toString() {
        return uri.getScheme().toLowerCase(Locale.ROOT) + "://" + uri.getRawAuthority();
    }
}

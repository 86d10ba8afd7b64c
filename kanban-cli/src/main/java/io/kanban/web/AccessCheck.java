package io.kanban.web;

import io.javalin.http.Context;
import java.time.Duration;
import java.util.Objects;

/** Checks a request's Host header, Origin header and token before any route runs. */
final class AccessCheck {
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";
    private static final String BEARER = "Bearer ";

    private final ListenAddress address;
    private final AccessToken token;

    AccessCheck(ListenAddress address, AccessToken token) {
        this.address = address;
        this.token = token;
    }

    void check(Context http) {
        http.header("Content-Security-Policy", POLICY);
        http.header("X-Content-Type-Options", "nosniff");
        http.header("Referrer-Policy", "no-referrer");
        http.header("Cross-Origin-Resource-Policy", "same-origin");
        http.header("Cache-Control", "no-store");
        String host = Objects.requireNonNullElse(http.header("Host"), "");
        if (!address.answersTo(host)) {
            throw new HttpError(
                    403,
                    "unknown_host",
                    "this server does not answer to the name '" + host + "'",
                    "If the name is yours, start the server with --allow-host NAME.");
        }
        String origin = http.header("Origin");
        if (origin != null && !address.isOwnOrigin(origin, host)) {
            throw new HttpError(403, "foreign_origin", "pages from " + origin + " may not use this server", null);
        }
        if (!http.path().equals("/healthz") && !hasToken(http) && !opensPage(http)) {
            http.header("WWW-Authenticate", "Bearer");
            throw new HttpError(
                    401,
                    "unauthorized",
                    "the server's token is missing or wrong",
                    "Send the token that `kanban serve` printed, as the header Authorization: Bearer TOKEN.");
        }
    }

    private boolean hasToken(Context http) {
        String header = http.header("Authorization");
        return header != null
                && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && token.is(header.substring(BEARER.length()).strip());
    }

    /** A browser cannot put a header on the request for a page or its scripts, so a cookie stands in for those. */
    private boolean opensPage(Context http) {
        String cookie = "kanban-" + http.req().getLocalPort();
        String offered = http.path().equals("/") ? http.queryParam("token") : null;
        if (offered == null) {
            return (http.path().equals("/") || http.path().startsWith("/assets/"))
                    && token.hasPagePass(http.cookie(cookie));
        }
        if (token.is(offered)) {
            long lifetime = Duration.ofDays(365).toSeconds();
            http.header(
                    "Set-Cookie",
                    cookie + "=" + token.pagePass() + "; Path=/; Max-Age=" + lifetime + "; HttpOnly; SameSite=Lax");
            return true;
        }
        return false;
    }
}

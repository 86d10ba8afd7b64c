package io.kanban.web;

import io.javalin.http.Context;
import io.kanban.internal.files.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Serves the files in the jar: the page, its scripts and styles, and openapi.json. */
final class Assets {
    private static final Pattern NAME = Pattern.compile("[a-z-]+\\.(js|css|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "json", Exchange.JSON);

    private Assets() {}

    static List<Route> all() {
        return List.of(
                Route.get("/", call -> send(call.http(), "index.html"), "token"),
                Route.get("/assets/{name}", Assets::asset),
                Route.get(Route.API + "/openapi.json", call -> send(call.http(), "openapi.json")));
    }

    private static void asset(Exchange call) {
        String name = call.http().pathParam("name");
        if (!NAME.matcher(name).matches()) {
            throw missing(name);
        }
        send(call.http(), "assets/" + name);
    }

    /**
     * The page for a visitor without the token. That visitor cannot load a style sheet, so the style is inline, and the
     * security policy allows it by its hash.
     */
    static void lockedPage(Context http) {
        String page = new String(read("locked.html"), StandardCharsets.UTF_8);
        String style = page.substring(page.indexOf("<style>") + "<style>".length(), page.indexOf("</style>"));
        String hash =
                Base64.getEncoder().encodeToString(Sha256.newDigest().digest(style.getBytes(StandardCharsets.UTF_8)));
        http.header(
                "Content-Security-Policy",
                "default-src 'none'; style-src 'sha256-" + hash
                        + "'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'");
        send(http, "locked.html");
    }

    private static void send(Context http, String resource) {
        String type = Objects.requireNonNull(TYPES.get(resource.substring(resource.lastIndexOf('.') + 1)));
        http.result(read(resource)).contentType(type);
    }

    private static byte[] read(String resource) {
        try (InputStream in = Assets.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw missing(resource);
            }
            return in.readAllBytes();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static HttpError missing(String name) {
        return new HttpError(404, "no_route", "the page has no file '" + name + "'", null);
    }
}

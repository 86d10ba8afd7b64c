package io.kanban.it.web;

import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Json;
import io.kanban.it.Sandbox;

/** The packaged {@code kanban serve}, on the sandbox's board. */
record Served(Background process, String url, String token) {
    static Served start(Sandbox sandbox, String... options) {
        return start(sandbox.kanban("serve").with(options));
    }

    static Served start(Command serve) {
        Background process = serve.with("--json").start().awaitOutput("\"token\"");
        Json started = Json.parse(process.out());
        return new Served(
                process, started.get("url").text(), started.get("token").text());
    }

    String port() {
        return url.substring(url.lastIndexOf(':') + 1);
    }

    /** @param route what follows the {@code #/} */
    String page(String route) {
        return url + "/?token=" + token + "#/" + route;
    }
}

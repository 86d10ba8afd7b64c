package io.kanban.cli.startup;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.cli.Main;
import io.kanban.cli.warm.WarmUp;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the everyday commands on a scratch board, so that the JVM can list the classes that they load. */
public final class Rehearsal {
    private static final List<String> LINES = List.of(
            "create first --key first --label one --priority 1 --timeout 1h --body text",
            "create second --after first --json",
            "claim --lease 1m --json",
            "heartbeat 1 --force --note working",
            "comment 1 text",
            "complete 1 --force --result done",
            "claim",
            "fail 2 --force --error text",
            "block 2 why",
            "unblock 2",
            "release 2",
            "edit 2 --priority 2",
            "link 1 2",
            "unlink 1 2",
            "lane set one --limit 1",
            "lane list",
            "resource set one 1",
            "attach 1 jobs.jsonl",
            "show 1",
            "show 1 --json",
            "show 99",
            "list",
            "list --lane default --label one --status done",
            "why 2",
            "stats --json",
            "board",
            "events",
            "create -- true",
            "dispatch --until-idle",
            "run jobs.jsonl",
            "wait 1",
            "logs 3",
            "context 1",
            "result 1",
            "import jobs.jsonl",
            "create third --key third --review --triage",
            "promote third",
            "claim third",
            "complete third --force",
            "request-changes third why",
            "approve third",
            "cancel third",
            "retry third");

    private Rehearsal() {}

    /** Works in the current directory. */
    public static void main(String[] arguments) throws IOException {
        Files.writeString(Path.of("jobs.jsonl"), "{\"command\": [\"true\"]}\n");
        Main.run("init");
        Main.run("where");
        for (String line : LINES) {
            // Name the board explicitly, so that these can never reach a user's board, even if init failed.
            Main.run(("--board .kanban " + line).split(" ", -1));
        }
        try (Board scratch = Kanban.openOrCreate(Path.of("served").toAbsolutePath())) {
            WarmUp.run(scratch);
        }
        System.exit(0);
    }
}

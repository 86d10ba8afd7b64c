package io.kanban.cli.command.transfer;

import io.kanban.Board;
import io.kanban.BoardCopy;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.BoardInternals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "Ids, history, lanes, attachments and this host's logs go along, and the copy is verified before"
                + " it commits. The source stays as it is. Stop its dispatchers and workers first.",
        footer = {"kanban copy --to postgresql://me@db/jobs", "kanban copy --board postgresql://me@db/jobs --to ./jobs"
        })
public final class CopyCommand extends Subcommand {
    @Option(
            names = "--to",
            paramLabel = "BOARD",
            required = true,
            description = "A directory or a postgresql:// URL: an empty board, which is created if there is none.")
    private String to = "";

    @Override
    public int run(CommandContext call) {
        String location =
                to.matches("(?s)[^/]+://.*") ? to : call.path("--to", to).toString();
        BoardOpener opener =
                Kanban.at(location).environment(call.invocation().environment()).notices(call::notice);
        Board source = call.board();
        try (Board target = opener.openOrCreate()) {
            BoardCopy copy = Kanban.copy(source, target);
            print(call, copy, target.location());
            if (copy.workspacesLeft() > 0) {
                call.notice("workspaces were not copied: " + copy.workspacesLeft() + " stay in "
                        + BoardInternals.of(source).boardLocation().workspaces());
            }
            if (!copy.leftOut().isEmpty()) {
                call.notice("the copy lacks what is no part of a board: " + String.join(", ", copy.leftOut()));
            }
            if (copy.sourceChanged()) {
                call.notice("the source was changed during the copy, which lacks that change; stop its writers, and"
                        + " copy again into an empty board");
                return ExitCode.NOT_ALL_WELL;
            }
            return copy.leftOut().isEmpty() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
        }
    }

    private static void print(CommandContext call, BoardCopy copy, String target) {
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("tasks", copy.tasks());
        counts.put("runs", copy.runs());
        counts.put("events", copy.events());
        counts.put("comments", copy.comments());
        counts.put("attachments", copy.attachments());
        counts.put("logs", copy.logs());
        if (call.json()) {
            call.out().json(out -> {
                out.writeStartObject().writeStringProperty("board", target);
                counts.forEach(out::writeNumberProperty);
                out.writeNumberProperty("workspaces_left", copy.workspacesLeft());
                Json.strings(out, "left_out", copy.leftOut());
                out.writeBooleanProperty("source_changed", copy.sourceChanged()).writeEndObject();
            });
        } else {
            List<String> parts = new ArrayList<>();
            counts.forEach((plural, count) ->
                    parts.add(count + " " + (count == 1 ? plural.substring(0, plural.length() - 1) : plural)));
            String verdict = copy.leftOut().isEmpty() ? " and verified: " : " in part: ";
            call.out().line("copied to " + SafeText.line(target) + verdict + String.join(", ", parts));
        }
    }
}

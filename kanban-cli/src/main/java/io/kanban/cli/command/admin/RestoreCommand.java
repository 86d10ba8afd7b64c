package io.kanban.cli.command.admin;

import io.kanban.Restoration;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import java.nio.file.Path;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "It verifies the backup first, and keeps the board that it replaces. It refuses while an attempt"
                + " lives or a process has the board open. Afterwards every lane is paused, because work that finished"
                + " since the backup would run again.",
        footer = {"kanban restore /mnt/safe/board.backup", "kanban recover --to rescued && kanban restore rescued"})
public final class RestoreCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A backup, or the directory that `kanban recover` made.")
    private String file = "";

    @Override
    public int run(CommandContext call) {
        Path source = call.path("FILE", file);
        Restoration restored = call.opener().restore(source);
        if (call.json()) {
            call.out().json(out -> MaintenanceJson.restoration(out, restored));
        } else {
            call.out()
                    .line("Restored " + SafeText.count(restored.tasks(), "task") + " as of "
                            + Json.iso(restored.takenAt())
                            + " to " + SafeText.line(call.choice().toString()) + ". The next task gets id "
                            + restored.nextTaskId() + ".");
            restored.replaced()
                    .ifPresent(kept ->
                            call.out().line("The replaced board is kept in " + SafeText.line(kept.toString()) + "."));
            if (!restored.interrupted().isEmpty()) {
                call.out()
                        .line("Tasks whose runs are now interrupted: "
                                + restored.interrupted().stream()
                                        .map(String::valueOf)
                                        .collect(Collectors.joining(", ")));
            }
        }
        if (!restored.pausedLanes().isEmpty()) {
            call.notice("every lane is paused (" + String.join(", ", restored.pausedLanes())
                    + "), because work that finished since the backup would run again."
                    + " Look at `kanban list`, then run `kanban lane resume NAME`, or `--all`.");
        }
        return ExitCode.OK;
    }
}

package io.kanban.cli.command.admin;

import io.kanban.Recovery;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.TextTable;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It builds a new board from every readable row, and never changes the old one. It exits 0 if nothing"
                        + " was lost, and 1 if the new board is sound but partial.",
        footer = {"kanban recover --to rescued", "kanban --board rescued list", "kanban restore rescued"})
public final class RecoverCommand extends Subcommand {
    @Option(
            names = "--to",
            paramLabel = "DIR",
            required = true,
            description = "A new or empty directory, outside the board.")
    private String to = "";

    @Override
    public int run(CommandContext call) {
        Recovery recovery = call.opener().recover(call.path("--to", to));
        if (call.json()) {
            call.out().json(out -> MaintenanceJson.recovery(out, recovery));
        } else {
            print(call.out(), recovery, call.choice().location());
        }
        return recovery.complete() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }

    private static void print(Output out, Recovery recovery, String board) {
        TextTable table = new TextTable(out::line, out.style(), out.width(), "TABLE", "KEPT", "LOST");
        for (Recovery.Table one : recovery.tables()) {
            table.row(
                    one.name(), one.kept(), one.lost().isPresent() ? one.lost().getAsLong() : "unknown");
        }
        table.finish();
        out.line("");
        recovery.notes().forEach(note -> out.line("- " + SafeText.line(note)));
        String directory = recovery.directory().toString();
        out.line("The board in " + SafeText.line(directory) + " passed the full check, "
                + (recovery.complete() ? "and nothing was lost." : "but it is partial. A backup may hold more."));
        out.line("To put it in place: "
                + SafeText.line(SafeText.shell(List.of("kanban", "--board", board, "restore", directory))));
    }
}

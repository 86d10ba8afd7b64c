package io.kanban.cli.command.admin;

import io.kanban.Backup;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Sizes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It works while the board is in use. The file holds the board and its attachments, and appears only"
                        + " once it is verified. It replaces an earlier backup of this board, and no other file.",
        footer = {"kanban backup /mnt/safe/board.backup", "kanban backup \"board-$(date +%%F).backup\""})
public final class BackupCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "Where to write the backup.")
    private String file = "";

    @Override
    public int run(CommandContext call) {
        if (file.equals("-")) {
            throw Checks.invalid("FILE cannot be stdout, because a backup is verified where it is stored");
        }
        Backup backup = call.board().maintenance().backup(call.path("FILE", file));
        if (call.json()) {
            call.out().json(out -> MaintenanceJson.backup(out, backup));
        } else {
            call.out()
                    .line("Backed up " + SafeText.count(backup.tasks(), "task") + " and "
                            + SafeText.count(backup.attachments(), "attachment") + " to "
                            + SafeText.line(backup.file().toString()) + " (" + Sizes.format(backup.size())
                            + ", verified).");
        }
        backup.missingAttachments()
                .forEach(name ->
                        call.notice("attachment " + name + " is not in the backup: its file is missing or changed"));
        return backup.missingAttachments().isEmpty() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }
}

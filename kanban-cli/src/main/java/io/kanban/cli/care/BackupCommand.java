package io.kanban.cli.care;

import io.kanban.Backup;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Sizes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "It works while the board is in use. The file holds the board and its attachments, and appears only"
                        + " once it is verified. It replaces an earlier backup of this board, and no other file.",
        footer = {"kanban backup /mnt/safe/board.backup", "kanban backup \"board-$(date +%%F).backup\""})
public final class BackupCommand extends Verb {
    @Parameters(paramLabel = "FILE", description = "Where to write the backup.")
    private String file = "";

    @Override
    protected int run(Call call) {
        if (file.equals("-")) {
            throw Checks.invalid("FILE cannot be stdout, because a backup is verified where it is stored");
        }
        Backup backup = call.board().maintenance().backup(call.path("FILE", file));
        if (call.json()) {
            call.out().json(out -> CareJson.backup(out, backup));
        } else {
            call.out()
                    .line("Backed up " + Text.count(backup.tasks(), "task") + " and "
                            + Text.count(backup.attachments(), "attachment") + " to "
                            + Text.line(backup.file().toString()) + " (" + Sizes.format(backup.size())
                            + ", verified).");
        }
        backup.missingAttachments()
                .forEach(name ->
                        call.notice("attachment " + name + " is not in the backup: its file is missing or changed"));
        return backup.missingAttachments().isEmpty() ? Exit.OK : Exit.NOT_ALL_WELL;
    }
}

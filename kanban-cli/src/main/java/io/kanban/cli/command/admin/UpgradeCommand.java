package io.kanban.cli.command.admin;

import io.kanban.Maintenance;
import io.kanban.Upgrade;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "Earlier releases cannot use the board afterwards, so it exits 4 while one of their programs has the"
                        + " board open. Programs of this release carry on. A file board is backed up first.",
        footer = {"kanban upgrade --dry-run", "kanban upgrade"})
public final class UpgradeCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Say what would happen, with the same exit code, and change nothing.")
    private boolean dryRun;

    @Option(names = "--force", description = "Upgrade even if that locks out running programs of an earlier release.")
    private boolean force;

    @Override
    public int run(CommandContext call) {
        Maintenance maintenance = call.board().maintenance();
        Upgrade upgrade =
                dryRun ? maintenance.previewUpgrade() : force ? maintenance.forceUpgrade() : maintenance.upgrade();
        boolean refused = !force && !upgrade.earlierPrograms().isEmpty();
        if (call.json()) {
            call.out().json(out -> MaintenanceJson.upgrade(out, upgrade, dryRun));
        } else {
            call.out().line(summary(upgrade, refused));
            upgrade.backup().ifPresent(file -> call.out().line("Its backup is " + SafeText.line(file.toString())));
        }
        String fate = refused ? "has the board open" : dryRun ? "would be locked out" : "is locked out";
        upgrade.earlierPrograms().forEach(program -> call.notice(program + " is of an earlier release, and " + fate));
        return refused ? ExitCode.CONFLICT : ExitCode.OK;
    }

    private String summary(Upgrade upgrade, boolean refused) {
        if (upgrade.fromFormat() == upgrade.toFormat()) {
            return "The board already has format " + upgrade.toFormat() + ", the newest.";
        }
        return (refused ? "Would refuse to upgrade" : dryRun ? "Would upgrade" : "Upgraded") + " the board from format "
                + upgrade.fromFormat() + " to " + upgrade.toFormat() + ".";
    }
}

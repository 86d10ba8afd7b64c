package io.kanban.cli.command.admin;

import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "wal is faster; delete is for network and virtual-machine file systems. A switch is refused at"
                + " once while another process has the board open.",
        footer = {"kanban journal-mode", "kanban stop --drain && kanban journal-mode delete"})
public final class JournalModeCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "MODE", description = "wal or delete. Without it nothing is changed.")
    private @Nullable String wanted;

    @Override
    public int run(CommandContext call) {
        String before =
                wanted == null ? call.opener().readJournalMode() : call.opener().switchJournalMode(wanted);
        String mode = wanted == null ? before : wanted.toLowerCase(Locale.ROOT);
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("journal_mode", mode)
                            .writeBooleanProperty("changed", !mode.equals(before))
                            .writeEndObject());
        } else {
            call.out().line(mode);
        }
        return ExitCode.OK;
    }
}

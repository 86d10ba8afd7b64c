package io.kanban.cli.command.admin;

import io.kanban.BoardOpener;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It is the one that --board or KANBAN_BOARD names, else ./.kanban. Repeating this is harmless. It prints the board's location.",
        footer = {
            "kanban init",
            "kanban init --board /srv/jobs --journal-mode delete",
            "kanban init --board postgresql://me@db/jobs"
        })
public final class InitCommand extends Subcommand {
    @Option(
            names = "--journal-mode",
            paramLabel = "MODE",
            description = "wal or delete. Default: wal where the file system allows it.")
    private @Nullable String journalMode;

    @Override
    public int run(CommandContext call) {
        call.choiceToCreate();
        BoardOpener opener = call.opener();
        String location = call.obtain(journalMode == null ? opener : opener.journalMode(journalMode), true)
                .location();
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("board", location)
                            .writeEndObject());
        } else {
            call.out().line(SafeText.line(location));
        }
        return ExitCode.OK;
    }
}

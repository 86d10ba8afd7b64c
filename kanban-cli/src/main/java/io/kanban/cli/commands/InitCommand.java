package io.kanban.cli.commands;

import io.kanban.BoardOpener;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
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
public final class InitCommand extends Verb {
    @Option(
            names = "--journal-mode",
            paramLabel = "MODE",
            description = "wal or delete. Default: wal where the file system allows it.")
    private @Nullable String journalMode;

    @Override
    protected int run(Call call) {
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
            call.out().line(Text.line(location));
        }
        return Exit.OK;
    }
}

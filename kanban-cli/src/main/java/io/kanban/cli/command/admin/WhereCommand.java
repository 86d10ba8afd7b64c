package io.kanban.cli.command.admin;

import io.kanban.cli.framework.BoardChoice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import java.nio.file.Files;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(
        description =
                "The rule that chose it goes to stderr. The board is not opened, so this works on a damaged one too.",
        footer = {"kanban where", "du -sh \"$(kanban where)\""})
public final class WhereCommand extends Subcommand {
    @Override
    public int run(CommandContext call) {
        BoardChoice choice = call.choice();
        boolean missing = choice.directory().filter(Files::notExists).isPresent();
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("board", choice.toString())
                            .writeStringProperty("rule", choice.rule().name().toLowerCase(Locale.ROOT))
                            .writeEndObject());
            return ExitCode.OK;
        }
        call.out().line(SafeText.line(choice.toString()));
        call.out().flush();
        String rule = switch (choice.rule()) {
            case FLAG -> "named by --board";
            case VARIABLE -> "named by KANBAN_BOARD";
            case NEAREST -> "the nearest .kanban at or above the working directory";
            case HOME -> "the default in the home directory, since no other board is named or near";
        };
        call.notice(missing ? rule + "; it does not exist yet" : rule);
        return ExitCode.OK;
    }
}

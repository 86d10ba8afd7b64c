package io.kanban.cli.commands;

import io.kanban.cli.BoardChoice;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
import java.nio.file.Files;
import java.util.Locale;
import picocli.CommandLine.Command;

@Command(
        description =
                "The rule that chose it goes to stderr. The board is not opened, so this works on a damaged one too.",
        footer = {"kanban where", "du -sh \"$(kanban where)\""})
public final class WhereCommand extends Verb {
    @Override
    protected int run(Call call) {
        BoardChoice choice = call.choice();
        boolean missing = choice.directory().filter(Files::notExists).isPresent();
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("board", choice.toString())
                            .writeStringProperty("rule", choice.rule().name().toLowerCase(Locale.ROOT))
                            .writeEndObject());
            return Exit.OK;
        }
        call.out().line(Text.line(choice.toString()));
        call.out().flush();
        String rule = switch (choice.rule()) {
            case FLAG -> "named by --board";
            case VARIABLE -> "named by KANBAN_BOARD";
            case NEAREST -> "the nearest .kanban at or above the working directory";
            case HOME -> "the default in the home directory, since no other board is named or near";
        };
        call.notice(missing ? rule + "; it does not exist yet" : rule);
        return Exit.OK;
    }
}

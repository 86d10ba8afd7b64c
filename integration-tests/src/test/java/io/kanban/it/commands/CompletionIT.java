package io.kanban.it.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The completion scripts offer names from the board that the command line means. */
class CompletionIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void fillBoard() {
        try (Board board = Kanban.openOrCreate(sandbox.dir().resolve("other"))) {
            board.tasks().create(NewTask.titled("t").key("b $(x)").lane("io").build());
            board.tasks().create(NewTask.titled("t").batch("n@T02:00Z").build());
            board.schedules()
                    .set(
                            "nightly",
                            NewSchedule.cron("0 2 * * *")
                                    .task(NewTask.titled("t").build())
                                    .build());
        }
    }

    @Test
    void bashQuotesNamesAndCopesWithItsOwnWordBreaks() {
        String script = """
                eval "$(kanban completion bash)"
                try() {
                    COMP_LINE="kanban --board other $1" && COMP_POINT=${#COMP_LINE}
                    COMP_WORDS=(kanban --board other "${@:3}") && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                    _kanban kanban "$2"
                    echo "${COMPREPLY[*]}"
                }
                try 'cancel 1 b' b cancel 1 b
                try 'wait --batch=n@T02:0' 0 wait --batch = n @ T02 : 0
                try 'schedule pause ' '' schedule pause ''
                """;

        assertEquals(
                List.of("b\\ \\$\\(x\\)", "00Z", "nightly"),
                sandbox.shell(script).ok().lines());
    }

    @Test
    void zshOffersNames() {
        sandbox.write("try.zsh", """
                compdef() { :; }
                _files() { echo files; }
                compadd() { shift; print -r -- $@; }
                eval "$(kanban completion zsh)"
                try() { words=(kanban --board other "$@"); CURRENT=$#words; PREFIX=$words[-1]; _kanban; }
                try show 'b\\ '
                try edit --in-lane i
                try edit --body-file ''
                """);

        assertEquals(
                List.of("b $(x)", "io", "files"),
                sandbox.shell(Programs.require("zsh") + " -f try.zsh").ok().lines());
    }
}

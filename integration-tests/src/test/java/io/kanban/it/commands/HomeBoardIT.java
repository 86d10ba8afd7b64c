package io.kanban.it.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The home directory is no project, although it can have a board. */
class HomeBoardIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aProjectsBoardThatIsCopiedThereKeepsItsTasksInTheProject() {
        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            board.tasks()
                    .create(NewTask.builder()
                            .shell("pwd")
                            .createdFrom(sandbox.dir())
                            .build());
        }
        String log = sandbox.shell(
                        "cp -a .kanban ~ && cd && kanban dispatch --until-idle >&2 && cat .kanban/logs/1/1.log")
                .ok()
                .text();
        assertEquals(sandbox.dir().toString(), log);
    }
}

package io.kanban.internal.maintenance.relocation;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelocationTest {
    @TempDir
    Path temporary;

    /** After a move up into the parent folder, a second rewrite would take another level off the path. */
    @Test
    void aMoveIsAppliedOnceAlthoughACrashKeptItsNewPlaceFromBeingWritten() throws IOException {
        Path folder = temporary.toRealPath();
        try (Board board = Kanban.openOrCreate(folder.resolve("a/.kanban"))) {
            board.tasks()
                    .create(NewTask.titled("build")
                            .cwd(folder.resolve("a/a/src"))
                            .build());
        }
        String placeBeforeTheMove = Files.readString(folder.resolve("a/.kanban/board.place"));
        Path moved = Files.move(folder.resolve("a/.kanban"), folder.resolve(".kanban"));
        Files.delete(folder.resolve("a"));

        for (int open = 0; open < 2; open++) {
            Files.writeString(moved.resolve("board.place"), placeBeforeTheMove);
            try (Board board = Kanban.open(moved)) {
                assertEquals(
                        folder.resolve("a/src").toString(),
                        board.tasks().get(1).cwd().orElseThrow());
            }
        }
    }

    @Test
    void aProjectCanMoveBackAndForth() throws IOException {
        Path here = temporary.toRealPath().resolve("a");
        Path there = here.resolveSibling("b");
        try (Board board = Kanban.openOrCreate(here.resolve(".kanban"))) {
            board.tasks().create(NewTask.titled("build").cwd(here).build());
        }

        for (int move = 0; move < 3; move++) {
            Path to = move % 2 == 0 ? Files.move(here, there) : Files.move(there, here);
            try (Board board = Kanban.open(to.resolve(".kanban"))) {
                assertEquals(to.toString(), board.tasks().get(1).cwd().orElseThrow());
            }
        }
    }
}

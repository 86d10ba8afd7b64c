package io.kanban.cli.command.admin;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import org.junit.jupiter.api.Test;

class JournalModeCommandTest extends CommandTest {
    @Test
    void printsAndSwitchesTheMode() {
        long id = board.tasks().create(NewTask.titled("kept").build()).id();
        assertEquals("wal\n", kanban("journal-mode").ok().out());
        assertEquals("delete\n", kanban("journal-mode", "DELETE").ok().out());
        assertEquals("delete", kanban("journal-mode", "--json").ok().json().text("journal_mode"));
        assertEquals(true, kanban("journal-mode", "wal", "--json").ok().json().get("changed"));
        assertEquals(false, kanban("journal-mode", "wal", "--json").ok().json().get("changed"));
        assertEquals("kept", board.tasks().get(id).title());
    }

    @Test
    void refusesWhatItCannotDo() {
        kanban("journal-mode", "memory").fails(2, "wal or delete", "memory");
        kanban("journal-mode", "--board", "nowhere").fails(5, "no board");
        kanban("journal-mode", "wal", "--board", "nowhere").fails(5, "no board");
        kanban("init", "--journal-mode", "delete").fails(7, "journal-mode delete");
    }
}

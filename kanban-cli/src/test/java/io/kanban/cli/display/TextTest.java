package io.kanban.cli.display;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void wideCharactersTakeTwoColumnsAndAreNeverSplit() {
        assertEquals(7, Text.width("日本😀e\u0301"));
        assertEquals("日…", Text.fit("日本語", 4));
        assertEquals("😀…", Text.fit("😀😀😀", 3));
        assertEquals("日本語", Text.fit("日本語", 6));
        assertEquals("日 ", Text.pad("日", 3));
    }

    @Test
    void aBlockKeepsItsLayoutAndALineDoesNot() {
        assertEquals("a\n\tb\n\\r\\x7f", Text.block("a\n\tb\r\n\r\177"));
        assertEquals("a\\n\\tb", Text.line("a\n\tb"));
    }

    @Test
    void commandsAreQuotedAsAShellNeeds() {
        assertEquals("echo '' 'it'\\''s' '$HOME' a/b.c", Text.shell(List.of("echo", "", "it's", "$HOME", "a/b.c")));
    }
}

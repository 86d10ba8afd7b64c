package io.kanban.format.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class SafeTextTest {
    @Test
    void wideCharactersTakeTwoColumnsAndAreNeverSplit() {
        assertEquals(7, SafeText.width("日本😀e\u0301"));
        assertEquals("日…", SafeText.fit("日本語", 4));
        assertEquals("😀…", SafeText.fit("😀😀😀", 3));
        assertEquals("日本語", SafeText.fit("日本語", 6));
        assertEquals("日 ", SafeText.pad("日", 3));
    }

    @Test
    void aBlockKeepsItsLayoutAndALineDoesNot() {
        assertEquals("a\n\tb\n\\r\\x7f", SafeText.block("a\n\tb\r\n\r\177"));
        assertEquals("a\\n\\tb", SafeText.line("a\n\tb"));
    }

    @Test
    void commandsAreQuotedAsAShellNeeds() {
        assertEquals("echo '' 'it'\\''s' '$HOME' a/b.c", SafeText.shell(List.of("echo", "", "it's", "$HOME", "a/b.c")));
    }
}

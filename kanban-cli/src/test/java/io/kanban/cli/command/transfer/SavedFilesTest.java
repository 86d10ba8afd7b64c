package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.kanban.InvalidInputException;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.format.file.TextSource;
import io.kanban.format.time.Zone;
import io.kanban.internal.model.Definition;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** A file as people really save it gives the rows of a clean one, or an error that names the cause. */
class SavedFilesTest {
    private static final String CSV = """
            key,title,lane,max_attempts,not_before,after,body
            a,Größe €,café,12,2026-01-31,,"two
            lines"
            b,Second,café,3,2026-01-31T14:30:00Z,a,
            """;
    private static final String JSONL = """
            {"key":"a","title":"Größe €","lane":"café","max_attempts":12,"not_before":"2026-01-31","body":"two\\nlines"}
            {"key":"b","title":"Second","lane":"café","max_attempts":3,"not_before":"2026-01-31T14:30:00Z","after":["a"]}
            """;

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> encodings() {
        return Stream.of(CSV, JSONL)
                .flatMap(text -> Stream.of(
                        same("UTF-8 with a mark", bytes("\uFEFF" + text, "UTF-8"), null),
                        same("UTF-16LE", bytes("\uFEFF" + text, "UTF-16LE"), null),
                        same("UTF-16BE", bytes("\uFEFF" + text, "UTF-16BE"), null),
                        same("UTF-32LE", bytes("\uFEFF" + text, "UTF-32LE"), null),
                        same("UTF-16LE without a mark", bytes(text, "UTF-16LE"), "read as UTF-16LE"),
                        same("UTF-16BE without a mark", bytes(text, "UTF-16BE"), "read as UTF-16BE"),
                        same("Windows-1252", bytes(text, "windows-1252"), "read as windows-1252"),
                        same("CRLF", text.replace("\n", "\r\n")),
                        same("CR", text.replace("\n", "\r")),
                        same("no last line end", text.strip()),
                        same("blank lines", "\n \n" + text + "\n\t\n"),
                        same("a decomposed accent", text.replaceFirst("é", "e\u0301"))));
    }

    @TestFactory
    Stream<DynamicTest> tables() {
        String header = CSV.lines().findFirst().orElseThrow();
        return Stream.of(
                same("semicolons", CSV.replace(',', ';')),
                same("tabs", CSV.replace(',', '\t')),
                same("spaces", CSV.replace(",", " , ")),
                same("Excel's separator line", "sep=;\n" + CSV.replace(',', ';')),
                same("header spelling", CSV.replace(header, "KEY,Title ,Lane,Max Attempts,notBefore,after,\"Body\"")),
                same("empty rows", CSV.replace("b,Second", ",,,,,,\n\nb,Second") + ",,,,,,\n"),
                same("an unnamed empty column", CSV.replace("body\n", "body,\n").replace("lines\"", "lines\",")),
                same("quoted empty cells", CSV.replace(",,", ",\"\",").replace("a,\n", "a,\"\"\n")),
                same("a repeated header", CSV.replace("b,Second", header + "\nb,Second")),
                same("a title", bytes("Tasks, \"final\nTitle,Q1\n\n" + CSV, "UTF-8"), "skipped 3 lines above"),
                same("a code fence", bytes("```csv\n" + CSV + "```\n", "UTF-8"), "skipped the line above"),
                same("a short row", bytes(CSV.replace("a,\n", "a\n"), "UTF-8"), "line 4 is the first with fewer"));
    }

    @TestFactory
    Stream<DynamicTest> json() {
        String array = "[\n" + JSONL.strip().replace("\n", ",\n");
        return Stream.of(
                same("lines", JSONL),
                same("an array", array + "]"),
                same("a last comma and a comment", "// tasks\n" + array + ",\n]"),
                same("indented objects", JSONL.replace(",\"", ",\n  \"")),
                same("numbers as text", JSONL.replace("12", "\"12\"")),
                same("whole numbers with a point", JSONL.replace("12", "12.0")),
                same("nulls", JSONL.replace("{", "{\"status\":null,\"shell\":null,\"command\":[],\"cwd\":\"\",")));
    }

    @TestFactory
    Stream<DynamicTest> refusals() {
        return Stream.of(
                refused("shell,colour\nA,red", "line 1: unknown column 'colour'"),
                refused("shell,Description\nA,x", "unknown column 'Description'; did you mean body?"),
                refused("key,titel\na,A", "did you mean title?"),
                refused("Buy milk\nBuy eggs", "line 1: unknown column 'Buy milk'"),
                refused("title,Title\nA,B", "title comes twice"),
                refused("key,lane\na,b", "no title, shell or command"),
                refused("title,lane\nA,x,y", "line 2: cell 3 holds 'y'"),
                refused("title,lane\n\"A\nB\",x\n\"C,x\n", "line 4: a quote is opened and never closed"),
                refused("title,lane\n\"A\" B,x", "line 2: a quoted cell goes on"),
                refused("Plan\n\ntitle,not_before\nA,03/04/2026", "line 4: not_before: '03/04/2026' is ambiguous"),
                refused("title;timeout_seconds\nA;1.800", "timeout_seconds: '1.800' is ambiguous"),
                refused("title,priority\nA,1\nTotal,1", "line 3: the row 'Total' looks like"),
                refused("shell,status\nA,doing", "status: 'doing' is not a status"),
                refused("title,archived\nA,yes", "archived is true, but the status is todo"),
                refused("id,shell\nT-1,A", "id: 'T-1' is not a number"),
                refused("command\nmake test", "command: 'make test' is not an array"),
                refused("{\"title\":\"A\"}\n{\"titel\":\"B\"}", "line 2: unknown field 'titel'; did you mean title?"),
                refused("{\"title\":\"A\",\"title\":\"B\"}", "title is given twice"),
                refused("{\"title\":\"A\"}\n{\"title\":\"B\"\n{\"title\":\"C\"}", "line 2: not valid JSON (line 3"),
                refused("[{\"title\":\"A\"},\n{\"title\":\"B\"}", "not valid JSON"),
                refused("[{\"title\":\"A\"}, 7]", "a row must be a JSON object"),
                refused("{\"title\":[\"A\"]}", "title: an array is not text"),
                refused("{\"title\":\"A\\u0000\"}", "title holds a NUL"),
                refused("{\"title\":\"A\",\"timeout\":1e999999999}", "timeout: "),
                refused("{\"title\":\"A\",\"timeout\":1e99999999999}", "line 1"),
                refused("{\"shell\":\"a\",\"command\":[\"b\"]}", "both command and shell"),
                refused("{\"lane\":\"a\"}", "line 1: a task needs a title or a command"),
                refused("PK\u0003\u0004", "save the sheet as CSV"));
    }

    @Test
    void aTableOfOneColumnIsNotSplit() throws IOException {
        assertEquals(
                List.of("Milk, eggs; tea"),
                rows(bytes("title\nMilk, eggs; tea\n", "UTF-8"), null, new ArrayList<>()).stream()
                        .map(row -> row.get(1))
                        .toList());
    }

    @Test
    void aRowThatMentionsFieldsIsNotTakenForTheHeader() throws IOException {
        byte[] file = bytes("title,labels\nFix,\"shell,status,review,result\"\n", "UTF-8");

        assertEquals("Fix", rows(file, null, new ArrayList<>()).get(0).get(1));
    }

    @Test
    void anotherAlphabetOrDamagedUtf8IsNotGuessedAt() throws IOException {
        byte[] cyrillic = bytes("title\nok\nКупить молоко\n", "windows-1251");
        assertEquals("line 3: the text is not valid UTF-8", error(cyrillic));
        assertEquals(
                "Купить молоко",
                rows(cyrillic, Charset.forName("windows-1251"), new ArrayList<>())
                        .get(1)
                        .get(1));

        byte[] whole = bytes("title\nGröße\ncafé", "UTF-8");
        assertEquals("line 3: the text is not valid UTF-8", error(Arrays.copyOf(whole, whole.length - 1)));
    }

    @Test
    void anAccentFarDownTheFileStillDecidesItsEncoding() throws IOException {
        List<String> notices = new ArrayList<>();
        List<List<Object>> rows =
                rows(bytes("title\n" + "a plain row\n".repeat(20_000) + "café\n", "windows-1252"), null, notices);

        assertEquals(20_001, rows.size());
        assertEquals("café", rows.get(20_000).get(1));
        assertEquals(1, notices.size());
    }

    private DynamicTest same(String name, String text) {
        return same(name, bytes(text, "UTF-8"), null);
    }

    private DynamicTest same(String name, byte[] file, String notice) {
        return dynamicTest(name, () -> {
            List<String> notices = new ArrayList<>();
            long day = Instant.parse("2026-01-31T00:00:00Z").toEpochMilli();
            assertEquals(
                    List.of(
                            Arrays.asList("a", "Größe €", "café", 12, day, Map.of(), "two\nlines"),
                            Arrays.asList("b", "Second", "café", 3, day + 52_200_000, Map.of("a", true), null)),
                    rows(file, null, notices));
            assertEquals(notice == null ? 0 : 1, notices.size(), notices::toString);
            notices.forEach(told -> assertTrue(told.contains(notice), told));
        });
    }

    private DynamicTest refused(String text, String words) {
        return dynamicTest(words, () -> {
            String message = error(bytes(text, "UTF-8"));
            assertTrue(message.contains(words), message);
        });
    }

    private String error(byte[] file) {
        return assertThrows(InvalidInputException.class, () -> rows(file, null, new ArrayList<>()))
                .getMessage();
    }

    private List<List<Object>> rows(byte[] file, Charset encoding, List<String> notices) throws IOException {
        ImportOptions options = new ImportOptions(null, encoding, null, folder, folder, Zone.UTC);
        try (TaskSource source = new TextSource(new ByteArrayInputStream(file), "-", options)) {
            notices.addAll(source.check(() -> {}).notices());
            TaskSource.Pass pass = source.start(Instant.EPOCH, told -> {});
            return Stream.iterate(pass.next(), Objects::nonNull, previous -> pass.next())
                    .map(row -> Definition.of(row.task()))
                    .map(task -> Arrays.<Object>asList(
                            task.key, task.title, task.lane, task.maxAttempts, task.notBefore, task.parents, task.body))
                    .toList();
        }
    }

    private static byte[] bytes(String text, String charset) {
        return text.getBytes(Charset.forName(charset));
    }
}

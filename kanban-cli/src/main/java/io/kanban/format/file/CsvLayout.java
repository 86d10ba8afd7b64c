package io.kanban.format.file;

import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.RowField;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where a CSV file's header is, and which character separates its cells.
 *
 * @param linesAbove how many lines come before the header
 * @param titled whether any of them holds text
 * @param unixLineEnds whether the header ends with a bare line feed
 */
record CsvLayout(int linesAbove, boolean titled, char delimiter, boolean unixLineEnds) {
    /**
     * Used for a table of one column. A spreadsheet does not quote the commas in such a table, so nothing may split it.
     */
    private static final char NO_DELIMITER = '\u001f';

    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final int NAMES_TASK = 2;
    private static final int LINES_SEARCHED = 50;
    private static final Pattern BLANK = Pattern.compile("[\\s\\p{Z},;|\"]*");
    private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=.\"?", Pattern.CASE_INSENSITIVE);

    /**
     * The header is the first line that names two fields, one of which can give a task its title. If no line does, the
     * closest match is taken, so that a table of one column works and an error can name the unknown columns.
     *
     * @param start the beginning of the file
     */
    static CsvLayout find(String start, ColumnMap map) {
        return map.isEmpty() ? find(start, CsvLayout::score) : find(start, cells -> scoreOfCards(cells, map));
    }

    /** The same for a backlog, whose columns may have other tools' names. A header of kanban's own names still wins. */
    static CsvLayout ofCards(String start, ColumnMap map) {
        CsvLayout own = find(start, map);
        List<String> header =
                cells(start.lines().skip(own.linesAbove).findFirst().orElse(""), own.delimiter);
        CsvLayout cards = find(start, cells -> scoreOfCards(cells, map));
        boolean allOurs = header.stream().allMatch(name -> name.isBlank() || FieldSpellings.find(name) != null);
        // Such a line is no header if it is one word inside a quoted description, or a card that is called Run.
        long quotesAbove = start.lines()
                .limit(own.linesAbove)
                .flatMapToInt(String::chars)
                .filter(c -> c == '"')
                .count();
        int needed = quotesAbove % 2 == 0 ? NAMES_TASK + 1 : NAMES_TASK + 2;
        boolean cardCalledRun = cards.linesAbove < own.linesAbove
                && header.stream().anyMatch(name -> FieldSpellings.find(name) == RowField.RUN);
        return allOurs && score(header) >= needed && !cardCalledRun ? own : cards;
    }

    private static CsvLayout find(String start, ToIntFunction<List<String>> scorer) {
        List<String> lines = start.lines().limit(LINES_SEARCHED).toList();
        int best = -1;
        int bestScore = -1;
        char bestDelimiter = ',';
        for (int i = 0; i < lines.size(); i++) {
            if (isFiller(lines.get(i))) {
                continue;
            }
            for (char delimiter : DELIMITERS) {
                int score = scorer.applyAsInt(cells(lines.get(i), delimiter));
                if (score > bestScore) {
                    best = i;
                    bestScore = score;
                    bestDelimiter = delimiter;
                }
            }
        }
        if (best < 0) {
            return new CsvLayout(0, false, ',', true);
        }
        String header = lines.get(best);
        return new CsvLayout(
                best,
                !lines.subList(0, best).stream().allMatch(CsvLayout::isFiller),
                delimiterOf(header, bestDelimiter),
                start.startsWith("\n", start.indexOf(header) + header.length()));
    }

    /** Whether the very first line names a column that can give a task its title. */
    static boolean startsWithHeader(String start) {
        String first = start.lines().findFirst().orElse("");
        return !first.startsWith("#")
                && DELIMITERS.stream().anyMatch(delimiter -> score(cells(first, delimiter)) > NAMES_TASK);
    }

    /** Whether the text has a table's header: one in kanban's names, or a first line with another tool's. */
    static boolean hasHeader(String text) {
        CsvLayout own = find(text, CsvLayout::score);
        String first = text.lines().findFirst().orElse("");
        return score(cells(text.lines().skip(own.linesAbove).findFirst().orElse(""), own.delimiter)) > NAMES_TASK
                || DELIMITERS.stream()
                        .anyMatch(mark -> scoreOfCards(cells(first, mark), ColumnMap.NONE) > NAMES_TASK + 1);
    }

    private static char delimiterOf(String header, char best) {
        return Stream.concat(Stream.of(best), DELIMITERS.stream())
                .filter(delimiter -> header.indexOf(delimiter) >= 0)
                .findFirst()
                .orElse(NO_DELIMITER);
    }

    private static boolean isFiller(String line) {
        return BLANK.matcher(line).matches() || EXCEL_HINT.matcher(line).matches();
    }

    private static List<String> cells(String line, char delimiter) {
        return List.of(line.replace("\"", "").split(Pattern.quote(String.valueOf(delimiter)), -1));
    }

    private static int score(List<String> cells) {
        Set<RowField> named = new HashSet<>();
        for (String cell : cells) {
            RowField field = FieldSpellings.find(cell);
            if (field != null) {
                named.add(field);
            }
        }
        // In a list without a header, the entry "Run" must not turn the lines below it into commands.
        if (named.equals(Set.of(RowField.RUN))) {
            return 0;
        }
        return Math.min(named.size(), 2) + (named.stream().anyMatch(RowField::namesTask) ? NAMES_TASK : 0);
    }

    /** Below a header such as "Task,Colour", a row such as "Story,Done" has more usual names, so only the title counts. */
    private static int scoreOfCards(List<String> cells, ColumnMap map) {
        long filled = cells.stream().filter(cell -> !cell.isBlank()).count();
        boolean loneRun = filled == 1 && cells.stream().anyMatch(cell -> FieldSpellings.find(cell) == RowField.RUN);
        return !loneRun && cells.stream().anyMatch(map::namesTask) ? NAMES_TASK + (int) Math.min(filled, 2) : 0;
    }
}

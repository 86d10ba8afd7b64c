package io.kanban.format.file;

import io.kanban.format.field.Dates;
import io.kanban.format.field.InputErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Imports from a JSON Lines, JSON or CSV file. */
public final class TextSource implements TaskSource {
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{|\\[\\s*[\\[\\]{/]|\\[\\s*$|//|/\\*)");
    private static final Map<String, String> NOT_TEXT = Map.of(
            "PK\u0003\u0004", "is a workbook or a zip archive; save the sheet as CSV",
            "\u00d0\u00cf\u0011\u00e0", "is an Excel workbook; save the sheet as CSV",
            "\u001f\u008b", "is compressed; pipe it in, like: zcat FILE | kanban import -",
            "SQLite format 3", "is a database; a Hermes board must be named as a file, with --format hermes");

    private final InputCopy spool;
    private final String name;
    private final ImportOptions options;
    private @Nullable FileCharset encoding;

    public TextSource(InputStream input, String name, ImportOptions options) {
        this.spool = new InputCopy(input, options.scratch());
        this.name = name.toLowerCase(Locale.ROOT);
        this.options = options;
    }

    @Override
    public Pass start(Instant now, Consumer<String> notices) throws IOException {
        FileCharset text = encoding();
        if (text.basis() == FileCharset.Basis.GUESSED) {
            notices.accept("the file is not UTF-8, and was read as " + text.charset() + "; --encoding names another");
        }
        String start = text.start(spool);
        RowReader rows = isJson(start)
                ? new JsonRows(text.read(spool))
                : new CsvRows(text.read(spool), CsvLayout.find(start), notices);
        Dates dates = new Dates(now, options.zone());
        RowDecoder decoder = new RowDecoder(options.directory(), dates, options.batch(), options.variables(), notices);
        return () -> {
            FileRow row = rows.next();
            if (row != null) {
                return decoder.decode(row);
            }
            dates.assumedZone().ifPresent(zone -> notices.accept("times without an offset were read as " + zone));
            return null;
        };
    }

    /** Bytes that are not UTF-8 may first turn up on the last line, and then the check starts again. */
    @Override
    public Findings check(Runnable onRow) throws IOException {
        while (true) {
            try {
                return TaskSource.super.check(onRow);
            } catch (IOException | UncheckedIOException failure) {
                if (!(failure instanceof CharacterCodingException
                        || failure.getCause() instanceof CharacterCodingException)) {
                    throw failure;
                }
                encoding = encoding().next(spool);
            }
        }
    }

    private FileCharset encoding() throws IOException {
        if (encoding == null) {
            byte[] head = spool.from(0).readNBytes(512);
            String signature = new String(head, StandardCharsets.ISO_8859_1);
            NOT_TEXT.forEach((start, what) -> {
                if (signature.startsWith(start)) {
                    throw InputErrors.invalid("the input " + what, null);
                }
            });
            encoding = FileCharset.of(head, options.encoding());
        }
        return encoding;
    }

    private boolean isJson(String start) {
        if (options.format() != null) {
            return options.format() != FileFormat.CSV;
        }
        return JSON_START.matcher(start).lookingAt() || name.matches("(?s).*\\.(json|jsonl|ndjson)");
    }

    @Override
    public void close() throws IOException {
        spool.close();
    }
}

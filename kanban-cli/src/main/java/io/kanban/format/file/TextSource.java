package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.backlog.Backlog;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.Dates;
import io.kanban.format.field.InputErrors;
import io.kanban.format.pipeline.Pipeline;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowDecoder;
import io.kanban.format.row.RowReader;
import io.kanban.internal.spi.ImportRow;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Imports from a text file of any format. */
public final class TextSource implements TaskSource {
    private static final int ROWS_SURVEYED = 100;
    private static final Map<String, String> NOT_TEXT = Map.of(
            "PK\u0003\u0004", "is a workbook or a zip archive; save the sheet as CSV",
            "\u00d0\u00cf\u0011\u00e0", "is an Excel workbook; save the sheet as CSV",
            "\u001f\u008b", "is compressed; pipe it in, like: zcat FILE | kanban import -",
            "SQLite format 3", "is a database; a Hermes board must be named as a file, with --format hermes");

    private final InputCopy spool;
    private final String name;
    private final ImportOptions options;
    private @Nullable FileCharset encoding;
    private @Nullable Pipeline pipeline;
    private @Nullable Backlog backlog;
    private final List<PreparedRows> toClose = new ArrayList<>();
    private @Nullable Prepared prepared;

    /** The rows of the last whole pass. {@code onlyAt} is the time of that pass, if they depend on it. */
    private record Prepared(PreparedRows rows, @Nullable Instant onlyAt) {
        boolean holdsAt(Instant now) {
            return onlyAt == null || onlyAt.equals(now);
        }
    }

    public TextSource(InputStream input, String name, ImportOptions options) {
        this.spool = new InputCopy(input, options.scratch());
        this.name = name;
        this.options = options;
    }

    @Override
    public Pass start(Instant now, Consumer<String> notices) throws IOException {
        FileCharset text = encoding();
        if (text.basis() == FileCharset.Basis.GUESSED) {
            notices.accept("the file is not UTF-8, and was read as " + text.charset() + "; --encoding names another");
        }
        String start = text.start(spool);
        Dates dates = new Dates(now, options.zone());
        RowDecoder decoder = new RowDecoder(options.directory(), dates, options.batch(), options.variables(), notices);
        Pass rows = backlog != null
                ? decoded(backlog.rows(dates, now, notices), decoder)
                : ownRows(text, start, decoder, notices);
        PreparedRows kept = new PreparedRows(options.scratch());
        toClose.add(kept);
        return () -> {
            ImportRow row = rows.next();
            if (row != null) {
                kept.add(row);
            } else {
                // A card's comments may be dated by the import.
                prepared = new Prepared(kept, backlog != null || dates.hasReadDelay() ? now : null);
                dates.assumedZone().ifPresent(zone -> notices.accept("times without an offset were read as " + zone));
            }
            return row;
        };
    }

    /** It reads the file again, if it must, before it returns, and so before the import takes the write lock. */
    @Override
    public Iterable<ImportRow> rows(Instant now, Runnable onRow) {
        if (prepared == null || !prepared.holdsAt(now)) {
            TaskSource.super.rows(now, onRow).forEach(keptByThePass -> {});
        }
        PreparedRows rows = Objects.requireNonNull(prepared).rows();
        return () -> rows.iterator(onRow);
    }

    private Pass ownRows(FileCharset text, String start, RowDecoder decoder, Consumer<String> notices)
            throws IOException {
        ColumnMap map = options.columns();
        return switch (formatOf(start)) {
            case YAML -> pipelineRows(text, decoder, notices);
            case LINES -> decoded(new CommandLines(text.read(spool), options.batch() != null), decoder);
            case CSV ->
                decoded(new CsvRows(new CsvTable(text.read(spool), CsvLayout.find(start, map), notices), map), decoder);
            case JSON, JSONL -> decoded(new JsonRows(text.read(spool), map), decoder);
            case MARKDOWN, HERMES -> throw InputErrors.invalid("a Hermes board must be named as a file", null);
        };
    }

    private FileFormat formatOf(String start) {
        return options.format() != null ? options.format() : FileFormat.of(name, start);
    }

    @Override
    public boolean isRewritten() {
        return backlog != null || pipeline != null || options.format() == FileFormat.LINES;
    }

    private static Pass decoded(RowReader rows, RowDecoder decoder) {
        return () -> {
            FileRow row = rows.next();
            return row == null ? null : decoder.decode(row);
        };
    }

    private Pass pipelineRows(FileCharset text, RowDecoder decoder, Consumer<String> notices) throws IOException {
        if (pipeline == null) {
            pipeline = Pipeline.read(text.read(spool), name.equals("-") ? "stdin" : name, options.variables());
        }
        Iterator<ImportRow> rows = pipeline.rows(decoder, notices);
        return () -> rows.hasNext() ? rows.next() : null;
    }

    /** Bytes that are not UTF-8 may first turn up on the last line, and then the check starts again. */
    @Override
    public Findings check(Runnable onRow) throws IOException {
        while (true) {
            try {
                return checkRowsOrCards(onRow);
            } catch (IOException | UncheckedIOException failure) {
                if (!(failure instanceof CharacterCodingException
                        || failure.getCause() instanceof CharacterCodingException)) {
                    throw failure;
                }
                encoding = encoding().next(spool);
            }
        }
    }

    /** What shows a file to be a backlog, such as a status, may first come far down, where it fails as one of our rows. */
    private Findings checkRowsOrCards(Runnable onRow) throws IOException {
        FileCharset text = encoding();
        String start = text.start(spool);
        FileFormat format = formatOf(start);
        if (!options.columns().isEmpty() && (format == FileFormat.YAML || format == FileFormat.LINES)) {
            throw InputErrors.invalid("--map is for CSV, JSON and Markdown, which this file is not", null);
        }
        BacklogFile cards = new BacklogFile(() -> text.read(spool), format, start, options);
        backlog = cards.read(ROWS_SURVEYED);
        AtomicLong rows = new AtomicLong();
        try {
            return TaskSource.super.check(() -> {
                rows.incrementAndGet();
                onRow.run();
            });
        } catch (InvalidInputException refused) {
            if (backlog != null || rows.get() < ROWS_SURVEYED) {
                throw refused;
            }
            backlog = cards.read(rows.get() + 1);
            if (backlog == null) {
                throw refused;
            }
            return TaskSource.super.check(onRow);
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

    @Override
    public void close() throws IOException {
        try (spool) {
            for (PreparedRows rows : toClose) {
                rows.close();
            }
        }
    }
}

package io.kanban.format.file;

import io.kanban.InvalidInputException;
import io.kanban.format.backlog.Backlog;
import io.kanban.format.backlog.Card;
import io.kanban.format.backlog.CardReader;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.backlog.JsonCards;
import io.kanban.format.backlog.OutlineCards;
import io.kanban.format.backlog.Survey;
import java.io.IOException;
import java.io.Reader;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks at a text as another tool's backlog. */
final class BacklogFile implements CardReader.Opener {
    private final Supplier<Reader> text;
    private final FileFormat format;
    private final String start;
    private final ImportOptions options;
    private final ColumnMap map;
    private boolean wrapped;

    /** The first object without its cards, if it is a wrapper. Each pass streams those, since they may be many. */
    private JsonObjects.@Nullable Row outline;

    /** {@code start} is the beginning of the text. */
    BacklogFile(Supplier<Reader> text, FileFormat format, String start, ImportOptions options) {
        this.text = text;
        this.format = format;
        this.start = start;
        this.options = options;
        this.map = options.columns();
    }

    /** The backlog, or null if the first {@code rows} do not show that the text is one. */
    @Nullable
    Backlog read(long rows) throws IOException {
        boolean backlog = switch (format) {
            case MARKDOWN -> true;
            case CSV -> Survey.isBacklog(open(notYet -> {}), rows, true, map);
            case JSON, JSONL -> {
                outline = outlineOfWrapper();
                yield outline != null || Survey.isBacklog(open(notYet -> {}), rows, false, map) || wrapped;
            }
            case YAML, LINES, HERMES -> false;
        };
        return backlog ? new Backlog(this, map, options.board()) : null;
    }

    private JsonObjects.@Nullable Row outlineOfWrapper() {
        JsonObjects objects = new JsonObjects(text.get());
        try {
            JsonObjects.Row first = objects.nextOutline();
            return first != null && JsonCards.isWrapper(first.members(), map) ? first : null;
        } catch (InvalidInputException malformed) {
            // The reader of rows names the field at fault, but further on than this it would only report the length.
            if (objects.charactersRead() > RowLimit.MAX_ROW_BYTES) {
                throw malformed;
            }
            return null;
        }
    }

    @Override
    public CardReader open(Consumer<String> notices) throws IOException {
        if (format == FileFormat.MARKDOWN) {
            return new ChecklistCards(text.get(), notices);
        }
        if (format == FileFormat.CSV) {
            return new OutlineCards(
                    new CsvCards(new CsvTable(text.get(), CsvLayout.ofCards(start, map), notices), map));
        }
        JsonObjects objects = new JsonObjects(text.get());
        return new CardReader() {
            private Iterator<Card> cards = outline == null
                    ? Collections.emptyIterator()
                    : JsonCards.in(outline.members(), "line " + outline.line(), map, objects::itemsOfNext);

            @Override
            public @Nullable Card next() {
                while (!cards.hasNext()) {
                    JsonObjects.Row row = objects.next();
                    if (row == null) {
                        return null;
                    }
                    wrapped = wrapped || JsonCards.isWrapper(row.members(), map);
                    cards = JsonCards.in(row.members(), "line " + row.line(), map);
                }
                return cards.next();
            }
        };
    }
}

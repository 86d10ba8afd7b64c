package io.kanban.format.backlog;

import io.kanban.InvalidInputException;
import io.kanban.TaskStatus;
import io.kanban.format.field.Dates;
import io.kanban.format.field.InputErrors;
import io.kanban.format.row.FileRow;
import io.kanban.format.row.RowReader;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file of cards. It is read once for its columns and once for its keys before any card is translated, since a card
 * may name a later one.
 */
public final class Backlog {
    /** What a column without a name is called, with its number after it. */
    public static final String UNNAMED = "unnamed column ";

    private static final int MOST_CARDS = 1_000_000;

    private final CardReader.Opener file;
    private final Columns columns;
    private final @Nullable Index index;

    private record Index(CardLinks links, Priorities priorities) {}

    /** {@code board} gives the status of the task with a key, for a card that waits for one of an earlier import. */
    public Backlog(CardReader.Opener file, ColumnMap map, Function<String, Optional<TaskStatus>> board)
            throws IOException {
        this.file = file;
        columns = new Columns(map);
        index = forEachCard(columns::meet) == 0 ? null : index(board);
    }

    private Index index(Function<String, Optional<TaskStatus>> board) throws IOException {
        columns.settle();
        CardLinks links = new CardLinks(columns, board);
        Priorities priorities = new Priorities(columns);
        forEachCard(((Consumer<Card>) links::meet).andThen(priorities::meet));
        links.settle();
        return new Index(links, priorities);
    }

    private int forEachCard(Consumer<Card> action) throws IOException {
        CardReader cards = file.open(notYet -> {});
        int count = 0;
        for (Card card = cards.next(); card != null; card = cards.next()) {
            try {
                if (++count > MOST_CARDS) {
                    throw InputErrors.invalid("the limit of a backlog is 1,000,000 cards", "Split the file.");
                }
                action.accept(card);
            } catch (InvalidInputException e) {
                throw InputErrors.at(card.place(), e);
            }
        }
        return count;
    }

    /** Starts a pass. What it has guessed or set aside goes to {@code told} after the last row. */
    public RowReader rows(Dates dates, Instant now, Consumer<String> told) throws IOException {
        if (index == null) {
            return () -> null;
        }
        CardReader cards = file.open(told);
        CardTranslator.Pass pass =
                new CardTranslator.Pass(columns, index.links(), index.priorities(), dates, now, new BacklogNotices());
        return new RowReader() {
            private int row;

            @Override
            public @Nullable FileRow next() {
                Card card = cards.next();
                if (card == null) {
                    pass.notices().tell(told);
                    return null;
                }
                try {
                    return new CardTranslator(pass, card).row(pass.links().keyOf(row++));
                } catch (InvalidInputException e) {
                    throw InputErrors.at(card.place(), e);
                }
            }
        };
    }
}

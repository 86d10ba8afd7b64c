package io.kanban.cli.framework;

import io.kanban.Board;
import io.kanban.BoardOpener;

/** How a command gets its board: by opening it, or by borrowing one that its process holds open. */
public interface BoardSource {
    /** Each command opens its board and closes it. */
    BoardSource OPENING = new BoardSource() {
        @Override
        public Board obtain(BoardChoice choice, BoardOpener opener, boolean create) {
            return create ? opener.openOrCreate() : opener.open();
        }
    };

    /** The chosen board. {@code opener} is ready to open it. */
    Board obtain(BoardChoice choice, BoardOpener opener, boolean create);

    /** Called once the command has finished with a board that it obtained. */
    default void release(Board board) {
        board.close();
    }

    /** Lends {@code shared} to the commands that choose it, and leaves it open. Any other board is opened. */
    static BoardSource sharing(Board shared) {
        return new BoardSource() {
            @Override
            public Board obtain(BoardChoice choice, BoardOpener opener, boolean create) {
                return choice.names(shared.location()) ? shared : OPENING.obtain(choice, opener, create);
            }

            @Override
            public void release(Board board) {
                if (!board.equals(shared)) {
                    board.close();
                }
            }
        };
    }
}

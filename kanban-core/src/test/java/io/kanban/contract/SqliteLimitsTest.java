package io.kanban.contract;

import io.kanban.BoardOpener;
import io.kanban.Kanban;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

class SqliteLimitsTest {
    private static BoardOpener opener(Path directory) {
        return Kanban.at(directory.resolve("board"));
    }

    @Nested
    class Rates extends RateContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return opener(directory);
        }
    }

    @Nested
    class ClaimCosts extends ClaimCostContract {
        @Override
        protected BoardOpener freshBoard(Path directory) {
            return opener(directory);
        }
    }
}

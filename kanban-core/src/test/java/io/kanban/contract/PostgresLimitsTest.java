package io.kanban.contract;

import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Nested;

class PostgresLimitsTest {
    private static BoardOpener opener(Path directory) {
        return Kanban.at(PostgresCluster.shared().newBoardUrl())
                .environment(Map.of("KANBAN_STATE_DIR", directory.toString()));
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

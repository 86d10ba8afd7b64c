package io.kanban.contract;

import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.Map;

class PostgresBoardTest extends BoardContracts {
    @Override
    protected BoardOpener freshBoard(Path directory) {
        return Kanban.at(PostgresCluster.shared().newBoardUrl())
                .environment(Map.of("KANBAN_STATE_DIR", directory.toString()));
    }
}

package io.kanban.contract;

import io.kanban.BoardOpener;
import io.kanban.Kanban;
import java.nio.file.Path;

class SqliteBoardTest extends BoardContracts {
    @Override
    protected BoardOpener freshBoard(Path directory) {
        return Kanban.at(directory.resolve("board"));
    }
}

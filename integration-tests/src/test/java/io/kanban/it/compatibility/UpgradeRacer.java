package io.kanban.it.compatibility;

import io.kanban.Board;
import io.kanban.Kanban;
import java.io.IOException;
import java.time.Duration;

/** Opens the board, and upgrades it as soon as its input ends, so that many processes can be set off together. */
public final class UpgradeRacer {
    private UpgradeRacer() {}

    public static void main(String[] arguments) throws IOException {
        try (Board board = Kanban.at(System.getenv("KANBAN_BOARD"))
                .patience(Duration.ofMinutes(2))
                .open()) {
            System.err.println("ready");
            System.in.readAllBytes();
            System.out.println("found format " + board.maintenance().upgrade().fromFormat());
        }
    }
}

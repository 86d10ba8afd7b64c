package io.kanban.it.storage;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Loads what it needs on a board of its own, then creates one task on each board that its input names. */
public final class Opener {
    private Opener() {}

    public static void main(String[] arguments) throws IOException {
        create("warm-up-" + arguments[0], arguments[0]);
        System.err.println("ready");
        BufferedReader boards = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String board = boards.readLine(); board != null; board = boards.readLine()) {
            Churn.say("created " + create(board, arguments[0]) + " " + arguments[0]);
        }
    }

    private static long create(String location, String key) {
        try (Board board = Kanban.at(location).patience(Duration.ofMinutes(2)).openOrCreate()) {
            return board.tasks().create(NewTask.titled(key).key(key).build()).id();
        }
    }
}

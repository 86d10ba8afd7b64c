package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Recovery;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Maintenance works on a board in whichever format it has, and leaves it in that format. */
class OwnFormatTest extends MaintenanceTestBase {
    static IntStream formats() {
        return IntStream.rangeClosed(1, Store.FORMAT);
    }

    private Board create(Path directory, int format) {
        OpenSettings settings = new OpenSettings(
                new BoardAddress.Directory(directory),
                true,
                clock,
                Duration.ofMinutes(1),
                null,
                Map.of(),
                notices::add);
        return Boards.open(settings.inFormat(format), null);
    }

    private void useBoardOf(int format) {
        board.close();
        home = folder.resolve("own");
        files = new BoardFiles(home);
        board = create(home, format);
        done(NewTask.titled("old"));
        create("waiting");
    }

    private static void assertSoundIn(int format, Path directory) throws SQLException {
        assertHealthy(Kanban.at(directory).doctor());
        assertEquals(
                List.of(Integer.toString(format)), query(new BoardFiles(directory).database(), "PRAGMA user_version"));
    }

    @ParameterizedTest
    @MethodSource("formats")
    void recoverKeepsTheFormatEvenIfTheHeaderIsLost(int format) throws Exception {
        useBoardOf(format);
        board.close();
        Recovery sound = opener().recover(folder.resolve("sound"));
        wreck(1);
        for (Recovery recovery : List.of(sound, opener().recover(folder.resolve("headless")))) {
            assertTrue(recovery.complete(), recovery::toString);
            assertSoundIn(format, recovery.directory());
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void gcChecksBackupRestoreAndCopyAreWhole(int format) throws Exception {
        useBoardOf(format);
        clock.advance(Duration.ofDays(2));
        assertEquals(1, board.maintenance().gc(Duration.ofDays(1)).tasks());
        MaintenanceInternals.of(board).checkSteps().forEach(step -> assertHealthy(step.get()));
        Path restored = folder.resolve("restored");
        Kanban.at(restored)
                .restore(board.maintenance().backup(folder.resolve("backup")).file());
        assertSoundIn(format, restored);
        try (Board target = create(folder.resolve("copy"), Store.FORMAT)) {
            assertEquals(List.of(), Kanban.copy(board, target).leftOut());
            assertEquals(List.of(2L), ids(target));
        }
    }

    @ParameterizedTest
    @MethodSource("formats")
    void theDoctorMissesAnIndexOfTheFormat(int format) throws Exception {
        useBoardOf(format);
        board.close();
        query(files.database(), "DROP INDEX tasks_batch");
        assertSays("the index tasks_batch is missing", opener().doctor().problems());
    }

    @Test
    void aCopyUpgradesATargetOfAnOlderFormat() {
        long id = create("copied");
        try (Board target = create(folder.resolve("older"), 1)) {
            Kanban.copy(board, target);
            assertEquals(Store.FORMAT, Boards.storeOf(target).<Integer>read(Transaction::format));
            assertEquals(List.of(id), ids(target));
        }
    }
}

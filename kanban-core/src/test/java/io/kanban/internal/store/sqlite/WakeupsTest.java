package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.files.FileWakeups;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class WakeupsTest extends StoreTestBase {
    private static final Duration FOR_EVER = Duration.ofSeconds(Long.MAX_VALUE);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyEventOfAnotherStoreWakesAListener(boolean watching) throws InterruptedException {
        Store writer = create();
        FileWakeups listener = new FileWakeups(files.wakeSignal(), watching);
        try {
            for (int i = 0; i < 5; i++) {
                long seen = listener.generation();
                putWithEvent(writer);
                listener.await(seen, FOR_EVER);
                assertTrue(listener.generation() > seen);
            }
        } finally {
            listener.close();
        }
    }

    @Test
    void onlyACommitWithAnEventCounts() throws InterruptedException {
        Store store = create();
        long seen = store.wakeups().generation();
        put(store, "a");
        putWithEvent(store);
        assertEquals(seen + 1, store.wakeups().generation());
        store.wakeups().await(seen + 1, Duration.ofMillis(100));
        assertEquals(seen + 1, store.wakeups().generation(), "its own signal does not wake it again");
    }

    @Test
    void closingWakesWaiters() throws Exception {
        Store store = create();
        long seen = store.wakeups().generation();
        Future<Long> waiter = threads.submit(() -> {
            store.wakeups().await(seen, FOR_EVER);
            return store.wakeups().generation();
        });
        store.close();
        assertEquals(seen, waiter.get());
    }

    @Test
    void aSignalThatCannotBeWrittenFailsNoWrite() throws IOException {
        Store store = create();
        Files.delete(files.wakeSignal());
        Files.createDirectory(files.wakeSignal());
        long seen = store.wakeups().generation();
        putWithEvent(store);
        assertTrue(store.wakeups().generation() > seen);
    }
}

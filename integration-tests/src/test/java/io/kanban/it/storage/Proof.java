package io.kanban.it.storage;

import static org.awaitility.Awaitility.await;

import io.kanban.it.Background;
import io.kanban.it.Command;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;

/** The size and the seed of the storage proofs: short by default, long with {@code -Dproof=long}. */
public final class Proof {
    static final boolean LONG = "long".equals(System.getProperty("proof"));

    private Proof() {}

    public static int times(int inShortForm, int inLongForm) {
        return LONG ? inLongForm : inShortForm;
    }

    /** The seed fixes the plan of faults. How the processes interleave is still up to the machine. */
    static Random random(String purpose) {
        return new Random(Long.getLong("proof.seed", 1) * 31 + purpose.hashCode());
    }

    public static void report(String line) {
        System.out.println("proof: " + line);
    }

    static void progress(String faults, int done, int writes) {
        if (LONG) {
            System.out.println("so far: " + done + " " + faults + ", " + writes + " writes checked");
        }
    }

    static void until(Callable<Boolean> condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Command.PATIENCE)
                .until(condition);
    }

    /** Waits until a writer has printed more than this many characters, or has ended. */
    static void untilPrinted(Background writer, int characters) {
        until(() -> !writer.isAlive() || writer.out().length() > characters);
    }
}

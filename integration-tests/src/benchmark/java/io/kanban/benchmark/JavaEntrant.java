package io.kanban.benchmark;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/** The process behind an {@link Entrant} that is written in Java. */
public final class JavaEntrant {
    private static final int LOOKS_FOR_A_QUESTION = 5;

    private final TaskQueue queue;

    private JavaEntrant(TaskQueue queue) {
        this.queue = queue;
    }

    public static void main(String[] args) throws Exception {
        JavaEntrant entrant = new JavaEntrant(
                switch (args[0]) {
                    case Entrant.KANBAN -> new KanbanQueue(args[1]);
                    case Entrant.BARE -> new BareQueue(args[1]);
                    case Entrant.DB_SCHEDULER -> new DbSchedulerQueue(args[1]);
                    case Entrant.JOBRUNR -> new JobRunrQueue(args[1]);
                    default -> throw new IllegalArgumentException(args[0]);
                });
        // A queue's own threads would keep a failed entrant alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            LoggerFactory.getLogger(JavaEntrant.class).error("{} failed", args[0], failure);
            Runtime.getRuntime().halt(1);
        });
        System.out.println("ready");
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] words = line.split(" ", -1);
            int number = Integer.parseInt(words[1]);
            Entrant.Answer answer = switch (words[0]) {
                case "cycle" -> entrant.cycle(number, Integer.parseInt(words[2]));
                case "fill" -> entrant.fill(number);
                case "drain" -> entrant.drain(number);
                default -> throw new IllegalArgumentException(line);
            };
            System.out.println(answer.count() + " " + answer.seconds());
        }
        System.exit(0);
    }

    private Entrant.Answer cycle(int threads, int millis) throws Exception {
        long start = System.nanoTime();
        Callable<Long> loop = () -> {
            long cycles = 0;
            for (; secondsSince(start) * 1000 < millis; cycles++) {
                queue.cycle();
            }
            return cycles;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        long total = 0;
        for (Future<Long> cycles : pool.invokeAll(Collections.nCopies(threads, loop))) {
            total += cycles.get();
        }
        pool.shutdown();
        return new Entrant.Answer(total, secondsSince(start));
    }

    private Entrant.Answer fill(int count) {
        long start = System.nanoTime();
        queue.fill(count);
        return new Entrant.Answer(count, secondsSince(start));
    }

    private Entrant.Answer drain(int millis) throws Exception {
        long start = System.nanoTime();
        AtomicLong handled = new AtomicLong();
        AutoCloseable workers = queue.startWorkers(handled::incrementAndGet);
        // Asking the database costs the queue time, so it is asked only once the handlers have gone quiet, and not at
        // every look: they are also quiet while their worker claims.
        long seen = 0;
        for (int quietLooks = 0; secondsSince(start) * 1000 < millis; ) {
            Thread.sleep(20);
            long before = seen;
            seen = handled.get();
            quietLooks = seen > before ? 0 : quietLooks + 1;
            if (quietLooks % LOOKS_FOR_A_QUESTION == 2 && queue.isDrained()) {
                break;
            }
        }
        Entrant.Answer answer = new Entrant.Answer(handled.get(), secondsSince(start));
        workers.close();
        return answer;
    }

    private static double secondsSince(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }
}

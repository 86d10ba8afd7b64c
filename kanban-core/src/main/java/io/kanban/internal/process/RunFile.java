package io.kanban.internal.process;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The record of one dispatched attempt, from which a later dispatcher can adopt it. The dispatcher, the keeper and the
 * worker append whole lines to it. It is never synced: unsynced data survives the death of a process, and after a
 * reboot there is nothing left to adopt. docs/dispatcher-files.md gives the format.
 */
public record RunFile(Path path) {
    private static final String FORMAT = "kanban-run";
    private static final String VERSION = "1";
    private static final String SUFFIX = ".run";

    public static RunFile of(Path runDirectory, long runId) {
        return new RunFile(runDirectory.resolve(runId + SUFFIX));
    }

    /** The ids of the runs that have a file, ascending. */
    public static List<Long> runIds(Path runDirectory) throws IOException {
        return NumberedFiles.in(runDirectory, SUFFIX);
    }

    /** Starts the file afresh, with the worker's phase. */
    public void create(Header header, ProcessIdentity keeper) throws IOException {
        write(
                FORMAT + " " + VERSION + "\nattempt " + header.taskId() + " " + header.number() + " " + header.mark()
                        + " " + header.beganMillis() + "\nwork " + keeper.encode() + "\n",
                false);
    }

    public void beginVerification(ProcessIdentity keeper) throws IOException {
        write("verify " + keeper.encode() + "\n", true);
    }

    /**
     * Records the total time that the attempt has waited for a dispatcher, which does not count against its timeout.
     */
    public void recordWait(long millis) throws IOException {
        write("waited " + millis + "\n", true);
    }

    /** Call this before sending any signal, so that a later dispatcher does not take the worker's death for a crash. */
    public void recordStop(String cause) throws IOException {
        write("stop " + cause + "\n", true);
    }

    /**
     * Empty if there is no file, or none of its first lines survived.
     *
     * @throws IOException if it cannot be read, or a later release wrote it
     */
    public Optional<Contents> read() throws IOException {
        String text;
        try (InputStream in = new FileInputStream(path.toFile())) {
            text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException failed) {
            if (Files.notExists(path)) {
                return Optional.empty();
            }
            throw failed;
        }
        if (text.startsWith(FORMAT + " ") && text.contains("\n") && !text.startsWith(FORMAT + " " + VERSION + "\n")) {
            throw new IOException(path + " was written by a later release of kanban");
        }
        Parser parser = new Parser();
        for (int from = 0, to; (to = text.indexOf('\n', from)) >= 0; from = to + 1) {
            parser.accept(text.substring(from, to));
        }
        return parser.contents();
    }

    /** Whether the file certainly belongs to another attempt, that is, one with a different mark. */
    public boolean isAnothers(String mark) {
        try {
            return read().filter(contents -> !contents.header().mark().equals(mark))
                    .isPresent();
        } catch (IOException unknown) {
            return false;
        }
    }

    private void write(String lines, boolean append) throws IOException {
        try (OutputStream out = new FileOutputStream(path.toFile(), append)) {
            out.write(lines.getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    /**
     * Which attempt it is.
     *
     * @param mark the value of {@link ProcessTree#MARK_VARIABLE}
     * @param beganMillis by the machine's monotonic clock, which no clock step or suspend moves
     */
    public record Header(long taskId, int number, String mark, long beganMillis) {}

    /**
     * One command of the attempt.
     *
     * @param worker null until the command's process has been recorded
     * @param unstarted whether the command could not be executed
     * @param witness the name of a file beside this one that the keeper and the worker hold a lock on
     * @param startingTicks when a keeper that records its worker afterwards began to start it, in clock ticks since boot; else 0
     */
    public record Phase(
            ProcessIdentity keeper,
            @Nullable ProcessIdentity worker,
            @Nullable Exit exit,
            boolean unstarted,
            @Nullable String witness,
            long startingTicks) {
        /** A phase of which nothing else is known. */
        public static Phase of(ProcessIdentity keeper, @Nullable ProcessIdentity worker) {
            return new Phase(keeper, worker, null, false, null, 0);
        }

        /** If this is false, the command has not been executed. */
        public boolean mayHaveRun() {
            return worker != null || startingTicks != 0;
        }

        public Phase withExit(Exit seen) {
            return new Phase(keeper, worker, seen, unstarted, witness, startingTicks);
        }
    }

    /**
     * How a command ended.
     *
     * @param ticks when, in clock ticks since boot; 0 if unknown
     * @param keeperSignalled whether the keeper was told to end meanwhile, as it is by a shutdown
     * @param copierPid that of its {@link LogCopier}; 0 if it had none
     */
    public record Exit(int code, long ticks, boolean keeperSignalled, long copierPid) {
        /** How long ago the command ended, or 0 if unknown. It is valid only if the machine has not rebooted since. */
        public long millisAgo() {
            return ticks == 0 ? 0 : Math.max(0, ProcStat.ticksNow() - ticks) * 10;
        }

        /** Empty unless the line is a whole {@code exit} line. */
        public static Optional<Exit> parse(String line) {
            String[] words = line.split(" ", -1);
            try {
                return words.length < 4 || !words[0].equals("exit")
                        ? Optional.empty()
                        : Optional.of(new Exit(
                                Integer.parseInt(words[1]),
                                ProcStat.ticks(words[2]),
                                words[3].equals("1"),
                                words.length > 5 ? Long.parseLong(words[5]) : 0));
            } catch (NumberFormatException garbled) {
                return Optional.empty();
            }
        }
    }

    /**
     * What the file says.
     *
     * @param stop why a dispatcher began to end the attempt
     * @param waitedMillis what the timeout leaves out
     */
    public record Contents(
            Header header,
            Phase work,
            @Nullable Phase verification,
            @Nullable String stop,
            long waitedMillis) {

        public Phase current() {
            return verification == null ? work : verification;
        }
    }

    private static final class Parser {
        private final List<Phase> phases = new ArrayList<>();
        private @Nullable Header header;
        private @Nullable String stop;
        private long waited;

        void accept(String line) {
            String[] words = line.split(" ", -1);
            try {
                switch (words[0]) {
                    case "attempt" ->
                        header = new Header(
                                Long.parseLong(words[1]),
                                Integer.parseInt(words[2]),
                                words[3],
                                Long.parseLong(words[4]));
                    case "work", "verify" ->
                        ProcessIdentity.decode(line.substring(words[0].length()))
                                .ifPresent(keeper -> phases.add(Phase.of(keeper, null)));
                    case "waited" -> waited = Long.parseLong(words[1]);
                    // Ignore a stop that follows the exit. Release 1 could write one, but it had stopped nothing.
                    case "stop" -> stop = phases.get(phases.size() - 1).exit() == null ? words[1] : stop;
                    default -> phases.set(phases.size() - 1, amended(phases.get(phases.size() - 1), line, words));
                }
            } catch (NumberFormatException | IndexOutOfBoundsException ignored) {
                // Skip a line that a power cut or a full disk left incomplete.
            }
        }

        private static Phase amended(Phase phase, String line, String[] words) {
            ProcessIdentity keeper = phase.keeper();
            return switch (words[0]) {
                case "starting" -> new Phase(keeper, null, null, false, witness(words[2]), ProcStat.ticks(words[1]));
                case "process" -> new Phase(keeper, worker(keeper, words), null, false, witness(words[3]), 0);
                case "unstarted" -> {
                    boolean shortage = words.length > 1 && words[1].equals("shortage");
                    yield new Phase(
                            keeper, phase.worker(), null, true, phase.witness(), shortage ? 0 : phase.startingTicks());
                }
                default ->
                    Exit.parse(line)
                            .filter(exit -> words.length < 5 || !isAnotherPid(words[4], keeper))
                            .map(phase::withExit)
                            .orElse(phase);
            };
        }

        /**
         * Run ids repeat when a board is replaced, so the keeper of another run may have written its exit into this
         * file.
         */
        private static boolean isAnotherPid(String word, ProcessIdentity keeper) {
            return !word.equals(Long.toString(keeper.pid())) && word.matches("\\d+");
        }

        private static @Nullable String witness(String word) {
            return word.equals("-") ? null : word;
        }

        private static ProcessIdentity worker(ProcessIdentity keeper, String[] words) {
            long pid = Long.parseLong(words[1]);
            long start = Long.parseLong(words[2]);
            if (start == 0) {
                // Without /proc the shell cannot tell its start. The pid is the worker's while the keeper is its
                // parent.
                start = ProcessHandle.of(pid)
                        .filter(handle ->
                                handle.parent().map(ProcessHandle::pid).equals(Optional.of(keeper.pid())))
                        .flatMap(handle -> Processes.identify(pid))
                        .map(ProcessIdentity::start)
                        .orElse(0L);
            }
            return new ProcessIdentity(keeper.bootId(), keeper.pidNamespace(), pid, start);
        }

        Optional<Contents> contents() {
            if (header == null || phases.isEmpty()) {
                return Optional.empty();
            }
            Phase verification = phases.size() > 1 ? phases.get(phases.size() - 1) : null;
            return Optional.of(new Contents(header, phases.get(0), verification, stop, waited));
        }
    }
}

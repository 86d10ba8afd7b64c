package io.kanban.it;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A temporary folder, and real processes that run in it with a clean environment and a private home. Closing it ends
 * every process that it started, detached ones too, and removes the folder.
 *
 * <pre>{@code
 * @RegisterExtension
 * final Sandbox sandbox = new Sandbox();
 *
 * sandbox.kanban("init").ok();
 * Background dispatcher = sandbox.kanban("dispatch").start();
 * long id = sandbox.kanban("create", "--json", "--", "true").ok().json().get("id").number();
 * }</pre>
 */
public final class Sandbox implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    /** Inherited by every descendant, so that those which left the process tree can still be recognised as ours. */
    private static final String MARKER = "TEST_SANDBOX";

    private static final AtomicBoolean CACHE_FILLED = new AtomicBoolean();

    private final List<Process> started = new CopyOnWriteArrayList<>();
    private Path root;
    private boolean inTest;

    /** The commands' working directory. It starts empty. */
    public Path dir() {
        return root().resolve("work");
    }

    public Path home() {
        return root().resolve("home");
    }

    /** Where {@code kanban init} puts the board, and where later commands find it. */
    public Path board() {
        return dir().resolve(".kanban");
    }

    /** The packaged {@code bin/kanban}. */
    public Command kanban(String... arguments) {
        return program(Checkout.launcher().toString()).with(arguments);
    }

    /** A main class on the tests' own class path. */
    public Command java(Class<?> mainClass, String... arguments) {
        return jvm(
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:+IgnoreUnrecognizedVMOptions",
                        "-XX:-PrintWarnings",
                        "-XX:-FlightRecorder")
                .with(mainClass.getName())
                .with(arguments);
    }

    /** A JVM with the tests' class path and these options; add the main class with {@link Command#with}. */
    public Command jvm(String... options) {
        return program(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:-UsePerfData",
                        "--enable-native-access=ALL-UNNAMED",
                        // A killed JVM leaves the SQLite driver's native library behind.
                        "-Djava.io.tmpdir=" + root().resolve("tmp"),
                        "-cp",
                        System.getProperty("java.class.path"))
                .with(options);
    }

    /** A bash script, with {@code kanban} on its path. */
    public Command shell(String script) {
        return program("bash", "-c", script);
    }

    public Command program(String... argv) {
        Command command = new Command(this, argv)
                .in(dir())
                .env("PATH", Checkout.launcher().getParent() + File.pathSeparator + System.getenv("PATH"))
                .env("JAVA_HOME", System.getProperty("java.home"))
                .env("HOME", home().toString())
                .env("XDG_CACHE_HOME", Checkout.cache().toString())
                .env(MARKER, root().toString());
        // A test's dispatcher seldom lives long enough to repay its warm-up. The benchmark's keep the default.
        return inTest ? command.env("KANBAN_WARM_UP", "0") : command;
    }

    /** Writes a file under {@link #dir()}, with its parent folders. */
    public Path write(String name, String text) {
        Path file = dir().resolve(name);
        return Io.get(() -> {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        });
    }

    Path newStreamFile() {
        return Io.get(() -> Files.createTempFile(root().resolve("streams"), "", ""));
    }

    void adopt(Process process) {
        started.add(process);
    }

    private synchronized Path root() {
        if (root == null) {
            root = Io.get(() -> Files.createTempDirectory("kanban-it").toRealPath());
            for (String folder : List.of("work", "home", "tmp", "streams")) {
                Io.get(() -> Files.createDirectory(root.resolve(folder)));
            }
            // Otherwise whichever test came first would fill the cache, under its own faults and time limits.
            if (!CACHE_FILLED.getAndSet(true)) {
                kanban("--version").ok();
            }
        }
        return root;
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        inTest = true;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    @Override
    public synchronized void close() {
        if (root == null) {
            return;
        }
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Command.PATIENCE)
                .until(() -> !killSurvivors());
        started.clear();
        delete(root.toFile());
        root = null;
    }

    private boolean killSurvivors() {
        Stream<ProcessHandle> trees = started.stream()
                .filter(Process::isAlive)
                .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.descendants()));
        List<ProcessHandle> survivors = Stream.concat(
                        trees, ProcessHandle.allProcesses().filter(this::isMarked))
                .toList();
        survivors.forEach(ProcessHandle::destroyForcibly);
        return !survivors.isEmpty();
    }

    private boolean isMarked(ProcessHandle process) {
        try {
            byte[] environment = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ"));
            return new String(environment, StandardCharsets.UTF_8).contains(MARKER + "=" + root + "\0");
        } catch (IOException goneOrNotOurs) {
            return false;
        }
    }

    private static void delete(File file) {
        if (Files.isDirectory(file.toPath(), LinkOption.NOFOLLOW_LINKS)) {
            // Tests take permissions away.
            file.setReadable(true);
            file.setWritable(true);
            file.setExecutable(true);
            Stream.of(file.listFiles()).forEach(Sandbox::delete);
        }
        Io.get(() -> Files.deleteIfExists(file.toPath()));
    }
}

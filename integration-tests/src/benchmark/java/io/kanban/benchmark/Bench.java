package io.kanban.benchmark;

import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** What a row has to work with. */
record Bench(Sandbox sandbox, Peers peers, Scale scale) {
    /** Copies one of this package's resources into a folder. */
    static Path unpack(String resource, Path folder) {
        return Io.get(() -> {
            try (InputStream in = Bench.class.getResourceAsStream(resource)) {
                return Files.write(folder.resolve(resource), in.readAllBytes());
            }
        });
    }

    /** Runs a command that must succeed, and returns the seconds that it took. */
    static double seconds(Command command) {
        long start = System.nanoTime();
        command.start().closeInput().finish(Duration.ofMinutes(30)).expect(0);
        return (System.nanoTime() - start) / 1e9;
    }

    Command script(String resource, int rounds) {
        return sandbox.program("bash", unpack(resource, sandbox.dir()).toString(), Integer.toString(rounds));
    }

    Command jvm(Class<?> mainClass, String... arguments) {
        return sandbox.jvm("-Dlogback.configurationFile=io/kanban/benchmark/logback.xml", mainClass.getName())
                .with(arguments);
    }

    /** Creates the sandbox's board, and waits until a dispatcher has run a task on it. */
    void startDispatcher() {
        sandbox.kanban("init").ok();
        sandbox.kanban("dispatch", "--workers", "4").start();
        sandbox.kanban("wait", sandbox.kanban("create", "--", "true").ok().text())
                .ok();
    }
}

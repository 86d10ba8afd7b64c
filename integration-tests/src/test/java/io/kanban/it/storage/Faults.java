package io.kanban.it.storage;

import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Builds {@code faults.c}, and starts processes under it. */
public final class Faults {
    private static Path library;

    private Faults() {}

    public static Plan newPlan(Sandbox sandbox) {
        return new Plan(Io.get(() -> Files.createTempFile(sandbox.dir(), "plan", ""))).disarm();
    }

    public static Command inject(Sandbox sandbox, Command command, Plan plan) {
        return command.env("LD_PRELOAD", library(sandbox).toString())
                .env("FAULT_BOARD", sandbox.board().toString())
                .env("FAULT_PLAN", plan.file().toString());
    }

    private static synchronized Path library(Sandbox sandbox) {
        Assumptions.assumeTrue(System.getProperty("os.name").equals("Linux"), "the fault library needs Linux");
        if (library == null) {
            String gcc = Programs.require("gcc").toString();
            // LD_PRELOAD cannot hold a path with a space, which the checkout's may have.
            Path built = Io.get(() -> Files.createTempFile("kanban-faults", ".so"));
            built.toFile().deleteOnExit();
            Path source =
                    Io.get(() -> Path.of(Faults.class.getResource("faults.c").toURI()));
            sandbox.program(gcc, "-shared", "-fPIC", "-O1", "-Wall", "-o", built.toString(), source.toString())
                    .ok();
            library = built;
        }
        return library;
    }
}

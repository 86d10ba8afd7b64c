package io.kanban.benchmark;

import io.kanban.it.Io;
import io.kanban.it.Programs;
import java.nio.file.Files;
import java.nio.file.Path;

/** Installs a peer when a row first needs it. */
record Peers(Path folder) {
    /** A program from a Debian package. */
    String debian(String program, String debianPackage) {
        if (Programs.find(program).isEmpty()) {
            apt(debianPackage);
        }
        return Programs.find(program).orElseThrow().toString();
    }

    void postgresql() {
        if (Programs.find("initdb").isEmpty() && !Files.isDirectory(Path.of("/usr/lib/postgresql"))) {
            apt("postgresql");
        }
    }

    private static void apt(String debianPackage) {
        String asRoot = System.getProperty("user.name").equals("root") ? "env" : "sudo";
        run(asRoot, "apt-get", "update", "-qq");
        run(asRoot, "apt-get", "install", "-y", "-qq", debianPackage);
    }

    /** The folder that holds pueue, pueued, and a python with huey. */
    Path condaBin() {
        Path prefix = folder.resolve("conda");
        once(
                prefix,
                () -> run(
                        "micromamba",
                        "create",
                        "--quiet",
                        "--yes",
                        "--prefix",
                        prefix.toString(),
                        "--override-channels",
                        "--channel",
                        "conda-forge",
                        "pueue=4",
                        "huey=2",
                        "python"));
        return prefix.resolve("bin");
    }

    /** The folder from which plainjob and better-sqlite3 resolve. */
    Path npmProject() {
        Path project = folder.resolve("npm");
        once(
                project,
                () -> run(
                        debian("npm", "npm"),
                        "install",
                        "--prefix",
                        project.toString(),
                        "plainjob@0.0.14",
                        "better-sqlite3@12"));
        return project;
    }

    private void once(Path target, Runnable install) {
        Path marker = Path.of(target + ".installed");
        if (!Files.exists(marker)) {
            Io.get(() -> Files.createDirectories(folder));
            install.run();
            Io.get(() -> Files.createFile(marker));
        }
    }

    private static void run(String... argv) {
        System.err.println(String.join(" ", argv));
        Process process = Io.get(new ProcessBuilder(argv).redirectErrorStream(true)::start);
        Io.get(() -> process.getInputStream().transferTo(System.err));
        if (Io.get(process::waitFor) != 0) {
            throw new IllegalStateException(String.join(" ", argv) + " failed");
        }
    }
}

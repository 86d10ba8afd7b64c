package io.kanban.internal.process;

import java.io.File;
import java.util.List;
import java.util.Optional;

/** Finds programs as {@code execvp} does. */
public final class Executables {
    /** Where programs are looked for when there is no {@code PATH}. */
    public static final String DEFAULT_PATH = "/usr/local/bin:/usr/bin:/bin";

    /** A command prefix that runs the command in a new session. macOS has no setsid, but it has perl. */
    public static final List<String> IN_NEW_SESSION = tool("setsid")
            .map(List::of)
            .or(() -> tool("perl")
                    .map(perl -> List.of(perl, "-MPOSIX", "-e", "setsid; exec {$ARGV[0]} @ARGV; exit 126", "--")))
            .orElse(List.of());

    private Executables() {}

    /** The first executable file of that name, else the first that exists but cannot be executed. */
    public static Optional<File> find(String program, String searchPath, File directory) {
        File unusable = null;
        for (String entry : program.contains("/") ? new String[] {""} : searchPath.split(":", -1)) {
            File named = entry.isEmpty() ? new File(program) : new File(entry, program);
            File candidate = named.isAbsolute() ? named : new File(directory, named.getPath());
            if (candidate.exists()) {
                if (isRunnable(candidate)) {
                    return Optional.of(candidate);
                }
                unusable = unusable == null ? candidate : unusable;
            }
        }
        return Optional.ofNullable(unusable);
    }

    public static boolean isRunnable(File file) {
        return file.isFile() && file.canExecute();
    }

    /** The path of a system tool, which does not depend on any task's environment. */
    public static Optional<String> tool(String name) {
        return find(name, DEFAULT_PATH + ":" + System.getenv().getOrDefault("PATH", ""), new File("/"))
                .filter(Executables::isRunnable)
                .map(File::getPath);
    }
}

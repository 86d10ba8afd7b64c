package io.kanban.cli.framework;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code bin/kanban} passed to this JVM in system properties. All of it is absent if the JVM was started
 * otherwise.
 */
public final class LauncherInfo {
    private LauncherInfo() {}

    /** The {@code bin/kanban} that started this process. */
    public static Optional<Path> script() {
        return Optional.ofNullable(System.getProperty("kanban.launcher")).map(Path::of);
    }

    /** The version, and the time of the build. */
    public static Optional<String> build() {
        return Optional.ofNullable(System.getProperty("kanban.build"));
    }

    static boolean isTerminal(int descriptor) {
        return System.getProperty("kanban.terminals", "").contains(Integer.toString(descriptor));
    }

    /** The environment as it was before the launcher chose a UTF-8 locale for the JVM. */
    public static Map<String, String> callerEnvironment() {
        // An equals sign and the value, or nothing if the variable was unset.
        String locale = System.getProperty("kanban.caller.lc_all");
        if (locale == null) {
            return System.getenv();
        }
        Map<String, String> environment = new HashMap<>(System.getenv());
        if (locale.isEmpty()) {
            environment.remove("LC_ALL");
        } else {
            environment.put("LC_ALL", locale.substring(1));
        }
        return Collections.unmodifiableMap(environment);
    }
}

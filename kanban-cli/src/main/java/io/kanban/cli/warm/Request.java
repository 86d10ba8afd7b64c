package io.kanban.cli.warm;

import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.framework.RawArguments;
import io.kanban.cli.framework.Terminal;
import io.kanban.cli.framework.WindowSize;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A command as the launcher sends it. */
record Request(String directory, Terminal terminal, Map<String, String> environment, List<String> arguments) {
    /** Arguments that need the caller's own process: they use its stdin, a file, its pid or its log, or they wait. */
    private static final Pattern NEEDS_OWN_PROCESS =
            Pattern.compile("-|--(wait|each|pid|verbose|attachment|[a-z-]*file)(=.*)?", Pattern.DOTALL);

    /** Reads NUL-terminated fields: directory, terminal descriptors, window size, then two counted lists. */
    static Request read(InputStream in) throws IOException {
        String directory = field(in);
        String terminals = field(in);
        String window = field(in);
        Map<String, String> environment = new HashMap<>();
        for (String variable : list(in)) {
            int equals = variable.indexOf('=');
            environment.put(variable.substring(0, equals), variable.substring(equals + 1));
        }
        WindowSize size = new WindowSize(environment, () -> window);
        Terminal terminal = new Terminal.Fixed(
                terminals.contains("0"), terminals.contains("1"), terminals.contains("2"), size.width(), size.height());
        return new Request(directory, terminal, environment, list(in));
    }

    /**
     * Whether the dispatcher may run it. It must not wait, nor open a file, since closing one could drop the
     * dispatcher's locks.
     */
    boolean isShort() {
        return ParserCache.WARM_COMMANDS.contains(plainVerb());
    }

    boolean onlyReads() {
        return Set.of("show", "stats").contains(plainVerb());
    }

    /** Empty if there is none, or an argument needs the caller's own process. */
    private String plainVerb() {
        String verb = null;
        String previous = "";
        for (String word : arguments) {
            if (word.equals("--") && verb != null && (verb.equals("create") || verb.equals("spawn"))) {
                break;
            } else if (NEEDS_OWN_PROCESS.matcher(word).matches() || copiesVariable(previous, word)) {
                return "";
            } else if (verb == null && !word.startsWith("-") && !previous.equals("--board")) {
                verb = word;
            }
            previous = word;
        }
        return verb == null ? "" : verb;
    }

    /** Whether it is {@code --env NAME}. The launcher sends only a few of the caller's variables. */
    private static boolean copiesVariable(String previous, String word) {
        return previous.equals("--env") ? !word.contains("=") : word.matches("--env=[^=]*");
    }

    private static List<String> list(InputStream in) throws IOException {
        List<String> fields = new ArrayList<>();
        for (int left = Integer.parseInt(field(in)); left > 0; left--) {
            fields.add(field(in));
        }
        return fields;
    }

    private static String field(InputStream in) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int next = in.read(); next != 0; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the request was cut short");
            }
            bytes.write(next);
        }
        return RawArguments.decode(bytes.toByteArray());
    }

    @Override
    public String toString() {
        return "a request from " + directory; // Arguments and variables may hold tokens.
    }
}

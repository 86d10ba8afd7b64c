package io.kanban.cli.warm;

import io.kanban.cli.framework.Arguments;
import io.kanban.cli.framework.Launcher;
import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.framework.RawArguments;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A command as the launcher sends it.
 *
 * @param terminals those of the descriptors 0, 1 and 2 that are terminals
 * @param window what {@code stty size} printed; empty if the launcher did not ask it
 * @param environment the few variables that commands read
 * @param inputs the files that the launcher has read, by the names that the command gave them
 */
record Request(
        String directory,
        String terminals,
        String window,
        Map<String, String> environment,
        List<String> arguments,
        Map<String, byte[]> inputs) {

    /** {@code lib/warm.bash} has the same list. */
    private static final Set<String> READING =
            Set.of("show", "stats", "list", "why", "context", "logs", "result", "wait");

    /** Reads NUL-terminated fields: directory, terminals and window, then counted lists of the other three. */
    static Request read(InputStream in) throws IOException {
        Fields fields = new Fields(in);
        String directory = RawArguments.decode(fields.next());
        String terminals = RawArguments.decode(fields.next());
        String window = RawArguments.decode(fields.next());
        Map<String, String> environment = new HashMap<>();
        for (String variable : texts(fields.list())) {
            int equals = variable.indexOf('=');
            environment.put(variable.substring(0, equals), variable.substring(equals + 1));
        }
        return new Request(directory, terminals, window, environment, texts(fields.list()), inputs(fields.list()));
    }

    /** Whether it is one of the commands that a dispatcher runs. The log of {@code --verbose} is a whole process's. */
    boolean isServed() {
        int end = arguments.indexOf("--");
        List<String> own = end < 0 ? arguments : arguments.subList(0, end);
        return ParserCache.WARM_COMMANDS.contains(verb())
                && !own.contains("--verbose")
                && own.size() <= Launcher.MOST_TASKS;
    }

    boolean onlyReads() {
        return READING.contains(verb());
    }

    private String verb() {
        return Objects.requireNonNullElse(new Arguments(arguments).readVerb(), "");
    }

    private static List<String> texts(List<byte[]> fields) {
        List<String> texts = new ArrayList<>();
        for (byte[] field : fields) {
            texts.add(RawArguments.decode(field));
        }
        return texts;
    }

    /** Each input is its name, a count, and that many parts, between which it has NULs. */
    private static Map<String, byte[]> inputs(List<byte[]> fields) {
        Map<String, byte[]> inputs = new HashMap<>();
        for (int next = 0; next < fields.size(); ) {
            String name = RawArguments.decode(fields.get(next++));
            int parts = Integer.parseInt(RawArguments.decode(fields.get(next++)));
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            for (int part = 0; part < parts; part++) {
                if (part > 0) {
                    content.write(0);
                }
                content.writeBytes(fields.get(next++));
            }
            inputs.put(name, content.toByteArray());
        }
        return inputs;
    }

    @Override
    public String toString() {
        return "a request from " + directory; // Arguments and variables may hold tokens.
    }

    private static final class Fields {
        /** More than a system lets a program have as its arguments, together with what the launcher reads. */
        private static final int MOST_BYTES = 16 << 20;

        private final InputStream in;
        private final byte[] buffer = new byte[8192];
        private int position;
        private int filled;
        private int total;

        Fields(InputStream in) {
            this.in = in;
        }

        List<byte[]> list() throws IOException {
            List<byte[]> fields = new ArrayList<>();
            for (int left = Integer.parseInt(RawArguments.decode(next())); left > 0; left--) {
                fields.add(next());
            }
            return fields;
        }

        byte[] next() throws IOException {
            ByteArrayOutputStream field = new ByteArrayOutputStream();
            while (true) {
                int start = position;
                while (position < filled && buffer[position] != 0) {
                    position++;
                }
                field.write(buffer, start, position - start);
                if (position < filled) {
                    position++;
                    return field.toByteArray();
                }
                position = 0;
                filled = in.read(buffer);
                total += filled;
                if (filled < 0 || total > MOST_BYTES) {
                    throw new EOFException("the request was cut short, or is over the limit of 16 MiB");
                }
            }
        }
    }
}

package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.process.Executables;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The two programs that a keeper can run, and how each is given a job. Both write the same lines to a run file. */
enum KeeperProgram {
    /** {@code keeper.py}, which starts only the worker for each job. It needs Linux, and Python 3.8 or later. */
    PYTHON {
        @Override
        String body() throws IOException {
            // The user's PATH is not searched: a version manager's stand-in would change what workers inherit.
            File python = Executables.find("python3", Executables.DEFAULT_PATH, new File("/"))
                    .filter(found -> new File("/proc/self/fd").exists())
                    .orElseThrow(() -> new IOException("there is no python3, or this is not Linux"));
            // In a variable, the script stays out of the output of ps.
            return "export kanban_script=" + quote(resource("keeper.py")) + "; exec " + quote(python.getPath())
                    + " -I -S -c 'import posix; exec(posix.environ[b\"kanban_script\"])'"
                    + " kanban-keeper \"$kanban_witness\" \"$kanban_stdout_suffix\" 2>/dev/null\n";
        }

        @Override
        byte[] encode(KeeperJob job) {
            List<String> fields = new ArrayList<>(List.of(job.runFile(), job.log(), job.directory(), job.program()));
            fields.add(Integer.toString(job.variables().size()));
            job.variables().forEach((name, value) -> {
                fields.add(name);
                fields.add(value);
            });
            fields.addAll(job.argv());
            byte[] text = String.join("\0", fields).getBytes(StandardCharsets.UTF_8);
            return ByteBuffer.allocate(Integer.BYTES + text.length)
                    .putInt(text.length)
                    .put(text)
                    .array();
        }
    },

    /** {@code keeper.sh}, which runs anywhere, and starts {@code setsid} and {@code tee} for each job. */
    SHELL {
        @Override
        String body() throws IOException {
            return resource("keeper.sh") + "kanban_use_pipe "
                    + quote(Executables.tool("tee").orElse("")) + "\necho ready\n";
        }

        @Override
        byte[] encode(KeeperJob job) {
            List<String> words = new ArrayList<>(List.of(job.runFile(), job.log(), job.directory()));
            List<String> throughEnv = new ArrayList<>();
            job.variables()
                    .forEach((name, value) ->
                            (WorkerEnvironment.survivesShell(name) ? words : throughEnv).add(name + "=" + value));
            words.add("--");
            if (!throughEnv.isEmpty()) {
                words.addAll(List.of("/usr/bin/env", "--"));
                words.addAll(throughEnv);
            }
            words.addAll(Executables.IN_NEW_SESSION);
            // setsid would take a name that starts with a dash for an option.
            words.add(
                    job.argv().get(0).startsWith("-")
                            ? job.program()
                            : job.argv().get(0));
            words.addAll(job.argv().subList(1, job.argv().size()));
            // If the dispatcher dies while sending this, the unclosed brace is a syntax error, and no part of the call
            // runs.
            StringBuilder call = new StringBuilder("{ kanban_run");
            words.forEach(word -> call.append(' ').append(quote(word)));
            return call.append("; }\n").toString().getBytes(StandardCharsets.UTF_8);
        }
    };

    /** The shell text that turns a new {@code sh} into this keeper, which then answers {@code ready}. */
    String script(Path witness) throws IOException {
        return resource("keeper-setup.sh") + "kanban_lock_witness " + quote(witness.toString()) + "\n" + body();
    }

    abstract String body() throws IOException;

    abstract byte[] encode(KeeperJob job);

    /** Text that the shell reads back as exactly one word with this value. */
    static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(KeeperProgram.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}

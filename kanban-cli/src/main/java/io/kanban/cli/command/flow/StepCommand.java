package io.kanban.cli.command.flow;

import io.kanban.ClaimRef;
import io.kanban.cli.command.OwnClaimOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban step NAME -- PROGRAM [ARGUMENT]...",
        description = {
            "It runs the program, and passes on its output and its exit code. On exit 0 it stores the stdout, up to 1 MiB, before it returns. A later run of the task prints that and runs nothing, until the task succeeds or `retry --fresh`.",
            "A step that a crash cuts short runs again. Its KANBAN_STEP_KEY is the same each time, so give that to outside services as an idempotency key. One name twice in one run is exit 4."
        },
        footer = {"receipt=$(kanban step charge -- ./charge.sh)", "kanban step \"mail-$user\" -- ./mail.sh \"$user\""})
public final class StepCommand extends Subcommand {
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    @Parameters(paramLabel = "NAME", description = "What later runs know this step by.")
    private String name = "";

    @Mixin
    private OwnClaimOptions claimOptions = new OwnClaimOptions();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        List<String> argv = UsageChecks.command(call, null);
        if (argv == null) {
            throw UsageChecks.error("give the program to run after --");
        }
        ClaimRef claim = claimOptions.claim(call);
        FlowBackend flows = BoardInternals.of(call.boardToWrite()).flows();
        StepOutcome outcome = StepOutcome.fromLauncher(call.invocation()).orElse(null);
        byte[] stored = null;
        if (outcome == null) {
            FlowBackend.BegunStep step = flows.beginStep(claim, name);
            outcome = new StepOutcome(step.key());
            stored = step.output().orElse(null);
            if (stored != null) {
                pass(call, outcome, stored, stored.length);
            } else {
                call.launcher().ifPresent(launcher -> launcher.runStep(step.key(), !call.json()));
                outcome.exit = execute(call, argv, outcome);
            }
        }
        if (stored == null && outcome.exit == ExitCode.OK) {
            flows.finishStep(claim, name, outcome.kept.toByteArray(), outcome.size);
        }
        if (outcome.lost != null && !outcome.lost.readerLeft()) {
            throw outcome.lost;
        }
        if (call.json()) {
            printJson(call, outcome, stored != null);
        }
        return outcome.exit;
    }

    private static int execute(CommandContext call, List<String> argv, StepOutcome outcome)
            throws IOException, InterruptedException {
        Invocation invocation = call.invocation();
        File directory = invocation.directory().toFile();
        File program = Executables.find(
                        argv.get(0), invocation.environment().getOrDefault("PATH", Executables.DEFAULT_PATH), directory)
                .orElse(null);
        if (program == null || !Executables.isRunnable(program)) {
            call.notice(
                    program == null
                            ? "the program '" + argv.get(0) + "' was not found"
                            : program + " is not an executable file");
            return program == null ? NOT_FOUND : NOT_EXECUTABLE;
        }
        ProcessBuilder command = new ProcessBuilder(new ArrayList<>(argv))
                .directory(directory)
                .inheritIO()
                .redirectOutput(ProcessBuilder.Redirect.PIPE);
        command.command().set(0, program.getPath());
        command.environment().clear();
        command.environment().putAll(invocation.environment());
        command.environment().put("KANBAN_STEP_KEY", outcome.key);
        Process process = ChildProcesses.start(command);
        // This process must outlast the program, to store a success. A terminal sends Ctrl-C to both.
        Signals.onEach(signal -> {
            if (signal != Signals.Signal.INT) {
                process.toHandle().destroy();
            }
        });
        try (InputStream output = process.getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
                pass(call, outcome, buffer, count);
            }
            return process.waitFor();
        } finally {
            process.destroy();
        }
    }

    /** Goes on reading after the reader of stdout has left, so that the work is finished and stored. */
    private static void pass(CommandContext call, StepOutcome outcome, byte[] bytes, int count) {
        outcome.add(bytes, count);
        if (outcome.lost == null && !call.json()) {
            try {
                call.invocation().out().write(bytes, 0, count);
                call.invocation().out().flush();
            } catch (IOException failed) {
                outcome.lost = new Output.Lost(failed);
            }
        }
    }

    private void printJson(CommandContext call, StepOutcome outcome, boolean replayed) {
        call.out()
                .json(out -> out.writeStartObject()
                        .writeStringProperty("name", name)
                        .writeStringProperty("key", outcome.key)
                        .writeBooleanProperty("replayed", replayed)
                        .writeNumberProperty("exit_code", outcome.exit)
                        .writeStringProperty("output", outcome.kept.toString(StandardCharsets.UTF_8))
                        .writeEndObject());
    }
}

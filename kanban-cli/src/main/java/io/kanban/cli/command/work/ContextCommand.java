package io.kanban.cli.command.work;

import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.summary.ContextDocument;
import io.kanban.internal.text.Checks;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "The task, its parents' results, earlier attempts and their errors, comments and attachments, as Markdown or JSON. To fit the size, the longest texts are cut first, and every cut is marked, with a notice on stderr.",
        footer = {"kanban context 7", "kanban lane set agents -- sh -c 'kanban context | my-agent'"})
public final class ContextCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String task;

    @Option(
            names = "--max-bytes",
            paramLabel = "N",
            description = "The most to print. Default: " + ContextDocument.DEFAULT_BYTES + ".")
    private int maxBytes = ContextDocument.DEFAULT_BYTES;

    @Override
    public int run(CommandContext call) {
        Checks.atLeast("--max-bytes", maxBytes, 1);
        long id = OwnTask.orGiven(call, task);
        ContextDocument briefing = ContextDocument.of(call.board(), id, maxBytes);
        call.out().print(call.json() ? briefing.json() : briefing.markdown());
        if (briefing.wasCut()) {
            call.notice("the context of task " + id + " was cut to " + maxBytes
                    + " bytes, so it is incomplete; raise --max-bytes to get all of it");
        }
        return ExitCode.OK;
    }
}

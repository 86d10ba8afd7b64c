package io.kanban.cli.command.work;

import io.kanban.Comment;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.json.TaskJson;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = {"kanban comment [ID] TEXT", "kanban comment [ID] --file FILE"},
        description = "Later attempts see it in their context.",
        footer = {
            "kanban comment 7 'The fixture is in s3://data/7.'",
            "git log -3 | kanban comment --file -    # in a worker"
        })
public final class CommentCommand extends Subcommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String first;

    @Parameters(index = "1", arity = "0..1", paramLabel = "TEXT", description = "Up to 1 MiB.")
    private @Nullable String second;

    @Option(names = "--file", paramLabel = "FILE", description = "The text from a file; - is stdin.")
    private @Nullable String file;

    @Override
    public int run(CommandContext call) {
        UsageChecks.notBoth("TEXT", second != null, "--file", file != null);
        UsageChecks.TaskAndValue given = file == null
                ? UsageChecks.TaskAndValue.of(call, first, second, "TEXT")
                : new UsageChecks.TaskAndValue(
                        OwnTask.orGiven(call, first), call.files().text("--file", file));
        Comment comment = call.boardToWrite().tasks().comment(given.id(), given.value());
        return ChangeNotice.tell(
                call, out -> TaskJson.comment(out, comment), () -> "Commented on task " + comment.taskId());
    }
}

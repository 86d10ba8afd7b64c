package io.kanban.cli.command.work;

import io.kanban.Attachment;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.internal.text.Checks;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban attach [ID] FILE [--name NAME]",
        description =
                "The board keeps a copy of up to 25 MiB, and replaces an attachment of the same name. `kanban show ID --attachment NAME` prints it.",
        footer = {"kanban attach 7 screenshot.png", "git diff | kanban attach - --name change.patch    # in a worker"})
public final class AttachCommand extends Subcommand {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = ClaimOptions.ID)
    private @Nullable String first;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The file; - is stdin.")
    private @Nullable String second;

    @Option(names = "--name", paramLabel = "NAME", description = "Default: the file's name, or `stdin`.")
    private @Nullable String name;

    @Override
    public int run(CommandContext call) {
        UsageChecks.TaskAndValue given = UsageChecks.TaskAndValue.of(call, first, second, "FILE");
        String file = given.value();
        byte[] content = call.files().bytes("FILE", file, Checks.MAX_ATTACHMENT_BYTES);
        String stored = name != null
                ? name
                : file.equals("-") ? "stdin" : String.valueOf(Path.of(file).getFileName());
        Attachment attachment = call.boardToWrite().tasks().attach(given.id(), stored, content);
        return ChangeNotice.tell(
                call,
                out -> TaskJson.attachment(out, attachment),
                () -> "Attached " + SafeText.line(attachment.name()) + " to task " + attachment.taskId());
    }
}

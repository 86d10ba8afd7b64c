package io.kanban.cli.commands;

import io.kanban.Attachment;
import io.kanban.cli.Call;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Text;
import io.kanban.cli.json.TaskJson;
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
public final class AttachCommand extends Verb {
    @Parameters(index = "0", arity = "0..1", paramLabel = "ID", description = Authority.ID)
    private @Nullable String first;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The file; - is stdin.")
    private @Nullable String second;

    @Option(names = "--name", paramLabel = "NAME", description = "Default: the file's name, or `stdin`.")
    private @Nullable String name;

    @Override
    protected int run(Call call) {
        Usage.TaskAndValue given = Usage.TaskAndValue.of(call, first, second, "FILE");
        String file = given.value();
        byte[] content = call.files().bytes("FILE", file, Checks.MAX_ATTACHMENT_BYTES);
        String stored = name != null
                ? name
                : file.equals("-") ? "stdin" : String.valueOf(Path.of(file).getFileName());
        Attachment attachment = call.boardToWrite().tasks().attach(given.id(), stored, content);
        return Changed.tell(
                call,
                out -> TaskJson.attachment(out, attachment),
                () -> "Attached " + Text.line(attachment.name()) + " to task " + attachment.taskId());
    }
}

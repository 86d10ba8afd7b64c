package io.kanban.cli.command.view;

import io.kanban.Event;
import io.kanban.Events;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "One event a line, oldest first, also with --json. A reader that resumes with the last id it saw misses nothing.",
        footer = {"kanban events 7", "kanban events --since 1200 --follow --json", "kanban events --since now -f"})
public final class EventsCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "Only this task's.")
    private @Nullable String task;

    @Option(
            names = "--since",
            paramLabel = "EVENT_ID",
            description = "Only those after this event; `now` skips the past.")
    private String since = "0";

    @Option(
            names = {"-f", "--follow"},
            description = "Keep printing new ones.")
    private boolean follow;

    @Override
    public int run(CommandContext call) throws InterruptedException {
        if (!since.equals("now") && !since.matches("\\d{1,18}")) {
            throw Checks.invalid("--since: '" + since + "' must be an event's id, or now");
        }
        Long id = task == null ? null : call.board().tasks().get(task).id();
        Events events = call.board().events();
        ChangeWatcher changes = follow ? new ChangeWatcher(call.board()) : null;
        long cursor = since.equals("now") ? events.latestId() : Long.parseLong(since);
        Zone zone = Zone.of(call.invocation().environment());
        while (true) {
            Iterator<Event> next = (id == null ? events.since(cursor) : events.ofTask(id, cursor)).iterator();
            while (next.hasNext()) {
                Event event = next.next();
                print(call, event, zone);
                cursor = event.id();
            }
            if (changes == null) {
                return ExitCode.OK;
            }
            call.out().flush();
            changes.await(Duration.ofSeconds(1));
        }
    }

    private static void print(CommandContext call, Event event, Zone zone) {
        if (call.json()) {
            call.out().json(out -> BoardJson.event(out, event));
            return;
        }
        Style style = call.out().style();
        StringBuilder line = new StringBuilder(
                style.dim(SafeText.pad(Long.toString(event.id()), 5) + " " + Times.local(event.at(), zone)));
        line.append("  ")
                .append(SafeText.pad(
                        event.taskId().isPresent() ? "task " + event.taskId().getAsLong() : "board", 9));
        line.append(' ').append(style.bold(SafeText.pad(SafeText.line(event.kind()), 12)));
        line.append(" by ").append(SafeText.line(event.actor()));
        event.data()
                .forEach((name, value) -> line.append("  ")
                        .append(style.dim(SafeText.line(name) + "="))
                        .append(SafeText.line(SafeText.shell(List.of(value.toString())))));
        call.out().line(line.toString());
    }
}

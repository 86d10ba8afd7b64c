package io.kanban.cli.command.hook;

import io.kanban.Hook;
import io.kanban.Hooks;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.json.HookJson;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.TextTable;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "A hook tells a URL, a command or a lane when a task or a batch ends or needs a person. Each match"
                        + " becomes one task, its delivery, which a dispatcher or a library worker retries for about a day.",
        subcommands = {
            HookSetCommand.class,
            HookCommand.Listing.class,
            HookCommand.Test.class,
            HookCommand.DeliveryListing.class,
            HookCommand.Retry.class,
            HookCommand.Pause.class,
            HookCommand.Resume.class,
            HookCommand.Remove.class
        },
        footer = {
            "kanban hook set team --on batch-failed,blocked --url \"$CHAT_WEBHOOK\"",
            "kanban hook test team",
            "kanban hook list"
        })
public final class HookCommand {
    static int tell(CommandContext call, Hook hook, String state) {
        return ChangeNotice.tell(
                call, out -> HookJson.hook(out, hook), () -> "Hook " + hook.name() + " " + SafeText.line(state));
    }

    static String matches(Hook hook) {
        return String.join(",", hook.kinds())
                + hook.lane().map(lane -> " in lane " + lane).orElse("")
                + hook.label().map(label -> " with label " + label).orElse("");
    }

    static String target(Hook hook) {
        return hook.url()
                .map(url -> hook.secretFile().isPresent() ? url + " (signed)" : url)
                .or(() -> hook.toLane().map(lane -> "lane " + lane))
                .orElseGet(() -> SafeText.shell(hook.command()));
    }

    /** A command on one hook. */
    abstract static class OnHook extends Subcommand {
        @Parameters(index = "0", paramLabel = "NAME", description = "The hook's name.")
        String name = "";
    }

    @Command(
            name = "list",
            description = "List the hooks, and what keeps any from delivering. A URL is shown without its path.",
            footer = "kanban hook list --json")
    static final class Listing extends Subcommand {
        @Override
        public int run(CommandContext call) {
            List<Hook> hooks = call.board().hooks().list();
            Output out = call.out();
            if (call.json()) {
                out.jsonArray(hooks.stream(), HookJson::hook);
                return ExitCode.OK;
            }
            TextTable table = new TextTable(
                    out::line, out.style(), Integer.MAX_VALUE, "HOOK", "STATE", "PENDING", "ON", "GATHER", "TO");
            for (Hook hook : hooks) {
                table.row(
                        hook.name(),
                        hook.paused() || hook.problem().isPresent()
                                ? new TextTable.Cell(hook.paused() ? "paused" : "failing", out.style()::yellow)
                                : "active",
                        hook.pending(),
                        matches(hook),
                        hook.gather().map(Durations::format).orElse("-"),
                        target(hook));
            }
            table.finish();
            out.flush();
            hooks.forEach(
                    hook -> hook.problem().ifPresent(problem -> call.notice("hook " + hook.name() + " " + problem)));
            return ExitCode.OK;
        }
    }

    @Command(
            name = "test",
            description = "Make a delivery of the type `test`, and print its id. One for a URL is sent at once, and the"
                    + " exit code is 1 if that fails. One for a command waits for a dispatcher.",
            footer = "kanban hook test team")
    static final class Test extends OnHook {
        @Override
        public int run(CommandContext call) {
            Hooks hooks = call.boardToWrite().hooks();
            Task delivery = hooks.test(name);
            if (call.json()) {
                call.out().json(out -> TaskJson.task(out, delivery));
            } else {
                call.out().line(Long.toString(delivery.id()));
                call.out().flush();
            }
            Hook hook = hooks.get(name);
            boolean done = delivery.status() == TaskStatus.DONE;
            Supplier<String> why = () -> call.board().tasks().why(delivery.id()).message();
            if (hook.url().isPresent() && !done) {
                call.notice("the test of hook " + name + " did not arrive: "
                        + delivery.lastError().orElseGet(why));
                return ExitCode.NOT_ALL_WELL;
            }
            if (!call.json() && call.err().isTerminal()) {
                call.err().line(SafeText.line(done ? "Delivered to " + target(hook) : why.get()));
            }
            return ExitCode.OK;
        }
    }

    @Command(
            name = "deliveries",
            description = "List a hook's deliveries, newest first. Each is a task, for `show`, `why` and `logs`.",
            footer = "kanban hook deliveries team --limit 5")
    static final class DeliveryListing extends OnHook {
        @Option(names = "--limit", paramLabel = "N", description = "At most this many. Default: 20.")
        private long limit = 20;

        @Override
        public int run(CommandContext call) {
            Checks.atLeast("--limit", limit, 1);
            Stream<Task> deliveries = call.board().hooks().deliveries(name).limit(limit);
            Output out = call.out();
            if (call.json()) {
                out.jsonArray(deliveries, TaskJson::task);
                return ExitCode.OK;
            }
            TextTable table = new TextTable(out::line, out.style(), out.width(), "ID", "STATUS", "FAILURES", "TEXT");
            deliveries.forEach(task -> table.row(
                    task.id(),
                    task.status().toString(),
                    task.attempts(),
                    task.title().replace("Hook " + name + ": ", "")));
            table.finish();
            return ExitCode.OK;
        }
    }

    @Command(
            name = "retry",
            description =
                    "Try again now every delivery that has failed or waits for its next attempt, or send one again.",
            footer = {"kanban hook retry team", "kanban hook retry team 42"})
    static final class Retry extends OnHook {
        @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "One delivery, even if it is done.")
        private @Nullable String id;

        @Override
        public int run(CommandContext call) {
            Hooks hooks = call.boardToWrite().hooks();
            if (id != null) {
                return ChangeNotice.task(call, hooks.retry(name, call.id(id)));
            }
            long count = hooks.retry(name);
            return ChangeNotice.tell(
                    call,
                    out -> HookJson.retried(out, count),
                    () -> count + (count == 1 ? " delivery is" : " deliveries are") + " ready again");
        }
    }

    @Command(
            name = "pause",
            description = "Hold a hook's deliveries back. What matches meanwhile is delivered after `resume`.",
            footer = "kanban hook pause team")
    static final class Pause extends OnHook {
        @Override
        public int run(CommandContext call) {
            return tell(call, call.boardToWrite().hooks().pause(name), "is paused");
        }
    }

    @Command(name = "resume", description = "Let a paused hook go on.", footer = "kanban hook resume team")
    static final class Resume extends OnHook {
        @Override
        public int run(CommandContext call) {
            return tell(call, call.boardToWrite().hooks().resume(name), "is active");
        }
    }

    @Command(
            name = "rm",
            description = "Remove a hook, and cancel the unfinished deliveries to its URL or command.",
            footer = "kanban hook rm team")
    static final class Remove extends OnHook {
        @Override
        public int run(CommandContext call) {
            return tell(call, call.boardToWrite().hooks().remove(name), "is removed");
        }
    }
}

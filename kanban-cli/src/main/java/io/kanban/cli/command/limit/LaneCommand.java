package io.kanban.cli.command.limit;

import io.kanban.Lane;
import io.kanban.Lanes;
import io.kanban.TaskStatus;
import io.kanban.cli.command.ChangeNotice;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.Suggestions;
import io.kanban.format.json.BoardJson;
import io.kanban.format.text.LimitText;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.TextTable;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "A lane is a queue. It needs no settings to be used; those that it has live in the board and bind every claimer at once.",
        subcommands = {
            LaneSetCommand.class,
            LaneCommand.Listing.class,
            LaneCommand.Pause.class,
            LaneCommand.Resume.class,
            LaneCommand.Remove.class
        },
        footer = {"kanban lane set images --limit 4 -- ./resize.sh", "kanban lane pause images", "kanban lane list"})
public final class LaneCommand {
    static int tell(CommandContext call, Lane lane, String state) {
        return ChangeNotice.tell(
                call,
                out -> BoardJson.lane(out, lane),
                () -> "Lane " + SafeText.line(lane.name()) + " " + SafeText.line(state));
    }

    private static boolean hasTasks(Lane lane) {
        return lane.counts().values().stream().anyMatch(count -> count > 0);
    }

    private static String suggestion(String typed, Lanes lanes, Predicate<Lane> likely) {
        return Suggestions.suggestion(
                typed, lanes.list().stream().filter(likely).map(Lane::name).toList());
    }

    /** What is set on a lane besides its limit and its rate, as the options that would set it. */
    static String settings(Lane lane) {
        List<String> words = new ArrayList<>();
        lane.maxAttempts().ifPresent(attempts -> words.add("--max-attempts " + attempts));
        lane.backoff().ifPresent(backoff -> words.add("--backoff " + Durations.format(backoff)));
        lane.maxBackoff().ifPresent(ceiling -> words.add("--max-backoff " + Durations.format(ceiling)));
        lane.backoffPolicy().ifPresent(policy -> words.add("--backoff-policy " + policy));
        lane.timeout().ifPresent(timeout -> words.add("--timeout " + Durations.format(timeout)));
        lane.lease().ifPresent(lease -> words.add("--lease " + Durations.format(lease)));
        lane.cwd().ifPresent(cwd -> words.add("--cwd " + SafeText.shell(List.of(cwd))));
        if (lane.mustReport()) {
            words.add("--must-report");
        }
        words.addAll(LaneWorkOptions.words(lane));
        if (!lane.command().isEmpty()) {
            words.add("-- " + SafeText.shell(lane.command()));
        }
        return String.join(" ", words);
    }

    @Command(
            name = "list",
            description = "List the lanes that have settings or tasks.",
            footer = "kanban lane list --json")
    static final class Listing extends Subcommand {
        @Override
        public int run(CommandContext call) {
            List<Lane> lanes = call.board().lanes().list();
            Output out = call.out();
            if (call.json()) {
                out.jsonArray(lanes.stream(), BoardJson::lane);
                return ExitCode.OK;
            }
            Instant now = call.now();
            TextTable table = new TextTable(
                    out::line,
                    out.style(),
                    Integer.MAX_VALUE,
                    "LANE",
                    "STATE",
                    "LIMIT",
                    "RUNNING",
                    "READY",
                    "RATE",
                    "SETTINGS");
            for (Lane lane : lanes) {
                boolean cooling = lane.coolingUntil().filter(now::isBefore).isPresent();
                table.row(
                        lane.name(),
                        lane.paused() || cooling
                                ? new TextTable.Cell(
                                        lane.paused() ? LimitText.pause(lane, now) : "cooling", out.style()::yellow)
                                : "open",
                        lane.limit().isPresent() ? Integer.toString(lane.limit().getAsInt()) : "-",
                        lane.counts().getOrDefault(TaskStatus.RUNNING, 0L),
                        lane.counts().getOrDefault(TaskStatus.READY, 0L),
                        LimitText.rate(lane.rate(), lane.recentStarts()),
                        settings(lane));
            }
            table.finish();
            return ExitCode.OK;
        }
    }

    /** A command on one lane. */
    abstract static class OnLane extends Subcommand {
        @Parameters(paramLabel = "LANE", description = "The lane's name.")
        String name = "";
    }

    @Command(
            name = "pause",
            description = "Start nothing more from a lane. Running tasks go on.",
            footer = {"kanban lane pause images", "kanban lane pause mail --for 10m"})
    static final class Pause extends OnLane {
        @Option(names = "--for", paramLabel = "DURATION", description = "Resume by itself after this long.")
        private @Nullable Duration length;

        @Override
        public int run(CommandContext call) {
            Lanes lanes = call.boardToWrite().lanes();
            Lane lane = length == null ? lanes.pause(name) : lanes.pause(name, length);
            String state = length == null ? "is paused" : "is paused for " + Durations.format(length);
            if (hasTasks(lane)) {
                return tell(call, lane, state);
            }
            int exit = tell(call, lane, state + ", but has no tasks");
            String suggestion = suggestion(name, lanes, LaneCommand::hasTasks);
            call.notice("warning: lane " + name + " has no tasks, so pausing it holds nothing back"
                    + (suggestion.isEmpty() ? "." : suggestion) + " To undo it: kanban lane resume "
                    + SafeText.shell(List.of(name)));
            return exit;
        }
    }

    @Command(
            name = "resume",
            description = "Let a paused or cooling lane start tasks again.",
            footer = {"kanban lane resume images", "kanban lane resume --all"})
    static final class Resume extends Subcommand {
        @Parameters(arity = "0..1", paramLabel = "LANE", description = "The lane's name.")
        private @Nullable String name;

        @Option(names = "--all", description = "Every paused lane, as after a restore.")
        private boolean all;

        @Override
        public int run(CommandContext call) {
            UsageChecks.notBoth("LANE", name != null, "--all", all);
            if (name != null) {
                return resume(call, name);
            } else if (!all) {
                throw UsageChecks.error("give a LANE, or --all");
            }
            Lanes lanes = call.boardToWrite().lanes();
            List<Lane> resumed = lanes.list().stream()
                    .filter(Lane::paused)
                    .map(lane -> lanes.resume(lane.name()))
                    .toList();
            return ChangeNotice.tell(
                    call,
                    out -> {
                        out.writeStartArray();
                        resumed.forEach(lane -> BoardJson.lane(out, lane));
                        out.writeEndArray();
                    },
                    () -> "Resumed " + SafeText.count(resumed.size(), "lane"));
        }

        private static int resume(CommandContext call, String name) {
            Lanes lanes = call.boardToWrite().lanes();
            Lane lane = lanes.resume(name);
            int exit = tell(call, lane, "is open");
            String suggestion = hasTasks(lane) ? "" : suggestion(name, lanes, Lane::paused);
            if (!suggestion.isEmpty()) {
                call.notice("warning: lane " + name + " has no tasks, and another is still paused" + suggestion);
            }
            return exit;
        }
    }

    @Command(
            name = "rm",
            description = "Remove a lane's settings. Refused while it has unfinished tasks.",
            footer = "kanban lane rm images")
    static final class Remove extends OnLane {
        @Override
        public int run(CommandContext call) {
            return tell(call, call.boardToWrite().lanes().remove(name), "is removed");
        }
    }
}

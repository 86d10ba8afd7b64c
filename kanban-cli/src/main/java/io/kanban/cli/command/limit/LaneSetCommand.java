package io.kanban.cli.command.limit;

import io.kanban.Lane;
import io.kanban.LaneSettings;
import io.kanban.Rate;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "set",
        customSynopsis = "kanban lane set LANE [OPTIONS] [--shell SCRIPT | -- PROGRAM [ARGUMENT]...]",
        description = {
            "Set a lane's limits, command and defaults.",
            "Only the settings that are given change. The dispatcher runs the lane's command for each task that has none of its own, and a task's own setting beats its lane's."
        },
        footer = {
            "kanban lane set images --limit 4 --timeout 5m -- ./resize.sh",
            "kanban lane set agents --must-report --shell 'kanban context | my-agent'",
            "kanban lane set mail --rate 5/s --backoff 10s --max-backoff 5m",
            "kanban lane set images --unset limit"
        })
final class LaneSetCommand extends LaneCommand.OnLane {
    private static final String SETTINGS =
            "limit, rate, max-attempts, backoff, max-backoff, backoff-policy, timeout, lease, cwd, must-report, "
                    + LaneWorkOptions.SETTINGS + " or command";

    @Option(names = "--limit", paramLabel = "N", description = "The most tasks that run at once, across all claimers.")
    private @Nullable Integer limit;

    @Option(
            names = "--rate",
            paramLabel = "N/PERIOD",
            description = "The most runs that start in any such period, like 5/s or 100/10m.")
    private @Nullable String rate;

    @Option(names = "--max-attempts", paramLabel = "N", description = "Attempts for each task.")
    private @Nullable Integer maxAttempts;

    @Option(names = "--backoff", paramLabel = "DURATION", description = "The first pause between attempts.")
    private @Nullable Duration backoff;

    @Option(
            names = "--max-backoff",
            paramLabel = "DURATION",
            description = "The longest pause between attempts. Default: 1h.")
    private @Nullable Duration maxBackoff;

    @Option(
            names = "--backoff-policy",
            paramLabel = "POLICY",
            description = "How the pause grows: exponential (the default), linear or fixed.")
    private @Nullable String backoffPolicy;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The longest that an attempt may take.")
    private @Nullable Duration timeout;

    @Option(names = "--lease", paramLabel = "DURATION", description = "How long a claim lasts without a heartbeat.")
    private @Nullable Duration lease;

    @Option(names = "--cwd", paramLabel = "DIR", description = "Where workers start.")
    private @Nullable String cwd;

    @Option(names = "--must-report", description = "A worker that exits 0 without `kanban complete` has failed.")
    private boolean mustReport;

    @Mixin
    private LaneWorkOptions work = new LaneWorkOptions();

    @Option(names = "--shell", paramLabel = "SCRIPT", description = "The lane's command, as text for sh -c.")
    private @Nullable String shell;

    @Option(names = "--unset", paramLabel = "SETTING", description = "Clear " + SETTINGS + ". Repeatable.")
    private List<String> unset = new ArrayList<>();

    @Override
    protected boolean takesCommand() {
        return true;
    }

    @Override
    public int run(CommandContext call) {
        BuilderEdits<LaneSettings> steps = new BuilderEdits<>();
        unset.forEach(setting -> steps.list().add(clearing(setting)));
        steps.ifGiven(limit, LaneSettings::limit);
        steps.ifGiven(maxAttempts, LaneSettings::maxAttempts);
        steps.ifGiven(backoff, LaneSettings::backoff);
        steps.ifGiven(rate == null ? null : Rate.parse(rate), LaneSettings::rate);
        steps.ifGiven(maxBackoff, LaneSettings::maxBackoff);
        steps.ifGiven(backoffPolicy, LaneSettings::backoffPolicy);
        steps.ifGiven(timeout, LaneSettings::timeout);
        steps.ifGiven(lease, LaneSettings::lease);
        steps.ifGiven(cwd == null ? null : call.path("--cwd", cwd), LaneSettings::cwd);
        steps.ifGiven(mustReport ? Boolean.TRUE : null, LaneSettings::mustReport);
        work.addTo(steps, call);
        steps.ifGiven(UsageChecks.command(call, shell), LaneSettings::command);
        Lane lane =
                call.boardToWrite().lanes().set(name, settings -> steps.list().forEach(step -> step.accept(settings)));
        String all = ((lane.limit().isPresent() ? "--limit " + lane.limit().getAsInt() + " " : "")
                        + lane.rate().map(set -> "--rate " + set + " ").orElse("")
                        + LaneCommand.settings(lane))
                .strip();
        return LaneCommand.tell(call, lane, all.isEmpty() ? "has no settings" : "has " + all);
    }

    private static Consumer<LaneSettings> clearing(String setting) {
        return switch (setting.replace('_', '-')) {
            case "limit" -> lane -> lane.limit(null);
            case "max-attempts" -> lane -> lane.maxAttempts(null);
            case "backoff" -> lane -> lane.backoff(null);
            case "rate" -> lane -> lane.rate(null);
            case "max-backoff" -> lane -> lane.maxBackoff(null);
            case "backoff-policy" -> lane -> lane.backoffPolicy(null);
            case "timeout" -> lane -> lane.timeout(null);
            case "lease" -> lane -> lane.lease(null);
            case "cwd" -> lane -> lane.cwd(null);
            case "must-report" -> lane -> lane.mustReport(false);
            case "command", "shell" -> lane -> lane.command(List.of());
            default ->
                LaneWorkOptions.clearing(setting)
                        .orElseThrow(() -> UsageChecks.error("--unset: '" + setting + "' must be " + SETTINGS));
        };
    }
}

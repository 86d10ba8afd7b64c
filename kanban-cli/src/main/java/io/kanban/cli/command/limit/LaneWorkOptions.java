package io.kanban.cli.command.limit;

import io.kanban.Lane;
import io.kanban.LaneSettings;
import io.kanban.cli.command.BuilderEdits;
import io.kanban.cli.command.EnvOptions;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.text.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code lane set} that say where a lane's tasks work, and how their work is checked. */
final class LaneWorkOptions {
    /** The names that {@code --unset} takes. */
    static final String SETTINGS = "workspace, setup, copy, commit, verify, review, env";

    @Option(
            names = "--workspace",
            paramLabel = "KIND",
            description = "scratch, worktree, worktree:REF or worktree:parents.")
    private @Nullable String workspace;

    @Option(names = "--setup", paramLabel = "SCRIPT", description = "Shell text to run once in a new workspace.")
    private @Nullable String setup;

    @Option(
            names = "--copy",
            paramLabel = "PATH...",
            description = "Files of the project, such as .env, to copy into a new workspace. They are never committed.")
    private List<String> copy = new ArrayList<>();

    @Option(names = "--commit", description = "Commit what a worker leaves in its worktree, before verification.")
    private boolean commit;

    @Option(
            names = "--verify",
            paramLabel = "SCRIPT",
            description = "Shell text that must exit 0 after a worker, and on each merge.")
    private @Nullable String verify;

    @Option(names = "--review", description = "Every task waits for approval after its success.")
    private boolean review;

    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "A variable for the workers. With no value it copies yours. Repeatable.")
    private List<String> env = new ArrayList<>();

    void addTo(BuilderEdits<LaneSettings> steps, CommandContext call) {
        steps.ifGiven(workspace, LaneSettings::workspace);
        steps.ifGiven(setup, LaneSettings::setup);
        steps.ifGiven(copy.isEmpty() ? null : copy, LaneSettings::copy);
        steps.ifGiven(commit ? Boolean.TRUE : null, LaneSettings::commit);
        steps.ifGiven(verify, LaneSettings::verify);
        steps.ifGiven(review ? Boolean.TRUE : null, LaneSettings::review);
        EnvOptions.read(call, env).forEach((name, value) -> steps.list().add(lane -> lane.env(name, value)));
    }

    /** The edit that clears the setting, if it is one of these. */
    static Optional<Consumer<LaneSettings>> clearing(String setting) {
        return Optional.ofNullable(
                switch (setting) {
                    case "workspace" -> lane -> lane.workspace(null);
                    case "setup" -> lane -> lane.setup(null);
                    case "copy" -> lane -> lane.copy(List.of());
                    case "commit" -> lane -> lane.commit(false);
                    case "verify" -> lane -> lane.verify(null);
                    case "review" -> lane -> lane.review(false);
                    case "env" -> LaneSettings::noEnv;
                    default -> null;
                });
    }

    /** The lane's settings as the options that would set them. Variables are only named, since they may be secrets. */
    static List<String> words(Lane lane) {
        List<String> words = new ArrayList<>();
        lane.workspace().ifPresent(kind -> words.add(SafeText.shell(List.of("--workspace", kind))));
        lane.copy().forEach(path -> words.add(SafeText.shell(List.of("--copy", path))));
        lane.setup().ifPresent(text -> words.add(SafeText.shell(List.of("--setup", text))));
        if (lane.commit()) {
            words.add("--commit");
        }
        lane.verify().ifPresent(text -> words.add(SafeText.shell(List.of("--verify", text))));
        if (lane.review()) {
            words.add("--review");
        }
        lane.env().keySet().forEach(name -> words.add("--env " + name));
        return words;
    }
}

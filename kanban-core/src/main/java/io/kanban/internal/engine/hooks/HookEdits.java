package io.kanban.internal.engine.hooks;

import io.kanban.HookSettings;
import io.kanban.InvalidInputException;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.hooks.HistoryDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.webhook.WebhookSecret;
import io.kanban.internal.webhook.WebhookUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects and checks the settings of one hook. */
final class HookEdits implements HookSettings {
    private static final List<String> KINDS = List.of(
            "done",
            "failed",
            "blocked",
            "review",
            "cancelled",
            "skipped",
            BatchHistory.DONE,
            BatchHistory.FAILED,
            HistoryDao.SCHEDULE_SKIPPED);

    private static final Duration LONGEST_GATHER = Duration.ofDays(1);

    private final Set<String> kinds = new LinkedHashSet<>();
    private @Nullable String lane;
    private @Nullable String label;
    private @Nullable Long gatherMillis;
    private @Nullable String url;
    private @Nullable Path secretFile;
    private @Nullable String toLane;
    private @Nullable List<String> command;
    private Path directory = Path.of("").toAbsolutePath();

    /** The name becomes part of a lane's name, of keys and of paths in the HTTP API, so it is kept plain. */
    static String checkName(String name) {
        Required.argument("name", name);
        if (!name.matches("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}")) {
            throw Checks.invalid("a hook's name must be 1 to 64 letters, digits, dots, hyphens and underscores,"
                    + " and not start with a dot or a hyphen");
        }
        return name;
    }

    @Override
    public HookSettings on(String kind) {
        Required.argument("kind", kind);
        if (!KINDS.contains(kind)) {
            throw new InvalidInputException(
                    "invalid_input",
                    "'" + Checks.storable(kind, 40) + "' is not a kind that a hook can match",
                    "The kinds are " + String.join(", ", KINDS) + ".");
        }
        kinds.add(kind);
        return this;
    }

    @Override
    public HookSettings lane(String lane) {
        Required.argument("lane", lane);
        this.lane = Checks.name("lane", lane);
        return this;
    }

    @Override
    public HookSettings label(String label) {
        Required.argument("label", label);
        this.label = Checks.name("label", label);
        return this;
    }

    @Override
    public HookSettings gather(Duration window) {
        Required.argument("window", window);
        if (Checks.positive("gather", window).compareTo(LONGEST_GATHER) > 0) {
            throw Checks.invalid("gather is longer than the limit of 1d");
        }
        gatherMillis = window.toMillis();
        return this;
    }

    @Override
    public HookSettings url(String url) {
        Required.argument("url", url);
        WebhookUrl.parse(url);
        this.url = url;
        return this;
    }

    @Override
    public HookSettings secretFile(Path file) {
        Required.argument("file", file);
        secretFile = file.toAbsolutePath();
        return this;
    }

    @Override
    public HookSettings toLane(String lane) {
        Required.argument("lane", lane);
        if (DeliveryNames.isHookLane(Checks.name("lane", lane))) {
            throw Checks.invalid("lane " + lane + " has a name that is kept for a hook's own URL or command");
        }
        toLane = lane;
        return this;
    }

    @Override
    public HookSettings command(List<String> argv) {
        Required.argument("argv", argv);
        if (argv.isEmpty()) {
            throw Checks.invalid("command is empty");
        }
        command = Checks.command(argv);
        return this;
    }

    @Override
    public HookSettings cwd(Path directory) {
        Required.argument("directory", directory);
        this.directory = directory.toAbsolutePath();
        return this;
    }

    /** Empty unless the hook runs a command. */
    List<String> argv() {
        return command == null ? List.of() : command;
    }

    void requireComplete(Path stateDirectory) {
        if (kinds.isEmpty()) {
            throw Checks.invalid("a hook needs a kind to match: " + String.join(", ", KINDS));
        }
        long targets = Stream.of(url, toLane, command).filter(Objects::nonNull).count();
        if (targets != 1) {
            throw Checks.invalid("a hook needs " + (targets == 0 ? "one" : "only one")
                    + " of a URL, a lane and a command to deliver to");
        }
        if (secretFile != null) {
            if (url == null) {
                throw Checks.invalid("a secret file signs the posts to a URL, and this hook has none");
            }
            WebhookSecret.read(secretFile, stateDirectory);
        }
    }

    /** @param before the hook that these settings replace, whose pause stays */
    HookRow toRow(String name, @Nullable HookRow before, long seenEventId) {
        return new HookRow(
                name,
                Objects.requireNonNull(NameList.encode(List.copyOf(kinds))),
                lane,
                label,
                gatherMillis,
                url,
                secretFile == null ? null : secretFile.toString(),
                toLane,
                directory.toString(),
                before != null && before.paused(),
                before == null ? null : before.pauseReason(),
                seenEventId,
                null);
    }
}

package io.kanban.cli.command;

import io.kanban.InvalidInputException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.internal.text.Checks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks on how arguments go together. */
public final class UsageChecks {
    private UsageChecks() {}

    public static InvalidInputException error(String message) {
        return new InvalidInputException("usage", message, null);
    }

    public static void notBoth(String one, boolean hasOne, String other, boolean hasOther) {
        if (hasOne && hasOther) {
            throw error("give " + one + " or " + other + ", not both");
        }
    }

    /** The value of an option such as {@code --body}, or the content that its {@code -file} twin names. */
    public static @Nullable String textOrFile(
            CommandContext call, String option, @Nullable String text, @Nullable String file) {
        UsageChecks.notBoth(option, text != null, option + "-file", file != null);
        return file == null ? text : call.files().text(option + "-file", file);
    }

    /** The command that {@code --shell} or the words after {@code --} give; null if neither does. */
    public static @Nullable List<String> command(CommandContext call, @Nullable String shell) {
        List<String> words = call.command();
        notBoth("--shell", shell != null, "a command after --", words != null);
        if (words != null && words.isEmpty()) {
            throw error("there is no command after --");
        }
        return shell == null ? words : List.of("sh", "-c", Checks.someText("--shell", shell));
    }

    /** The parameters {@code [ID] VALUE}, where the task defaults to the caller's own. */
    public record TaskAndValue(long id, String value) {
        public static TaskAndValue of(
                CommandContext call, @Nullable String first, @Nullable String second, String label) {
            if (first != null && second != null) {
                return new TaskAndValue(call.id(first), second);
            }
            // A lone number is more likely an id with the value forgotten than a value.
            if (first == null || Checks.isId(first)) {
                throw error(label + " is missing");
            }
            if (OwnTask.reference(call) == null) {
                throw error("give both ID and " + label + ", or set KANBAN_TASK");
            }
            return new TaskAndValue(OwnTask.orGiven(call, null), first);
        }
    }
}

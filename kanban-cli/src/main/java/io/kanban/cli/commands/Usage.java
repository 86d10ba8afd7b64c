package io.kanban.cli.commands;

import io.kanban.InvalidInputException;
import io.kanban.cli.Call;
import io.kanban.cli.OwnTask;
import io.kanban.internal.text.Checks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks on how arguments go together. */
final class Usage {
    private Usage() {}

    static InvalidInputException error(String message) {
        return new InvalidInputException("usage", message, null);
    }

    static void notBoth(String one, boolean hasOne, String other, boolean hasOther) {
        if (hasOne && hasOther) {
            throw error("give " + one + " or " + other + ", not both");
        }
    }

    /** The value of an option such as {@code --body}, or the content that its {@code -file} twin names. */
    static @Nullable String textOrFile(Call call, String option, @Nullable String text, @Nullable String file) {
        Usage.notBoth(option, text != null, option + "-file", file != null);
        return file == null ? text : call.files().text(option + "-file", file);
    }

    /** The command that {@code --shell} or the words after {@code --} give; null if neither does. */
    static @Nullable List<String> command(Call call, @Nullable String shell) {
        List<String> words = call.command();
        notBoth("--shell", shell != null, "a command after --", words != null);
        if (words != null && words.isEmpty()) {
            throw error("there is no command after --");
        }
        return shell == null ? words : List.of("sh", "-c", Checks.someText("--shell", shell));
    }

    /** The parameters {@code [ID] VALUE}, where the task defaults to the caller's own. */
    record TaskAndValue(long id, String value) {
        static TaskAndValue of(Call call, @Nullable String first, @Nullable String second, String label) {
            if (first != null && second != null) {
                return new TaskAndValue(call.id(first), second);
            }
            // A lone number is far more likely an id whose value was forgotten than the value.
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

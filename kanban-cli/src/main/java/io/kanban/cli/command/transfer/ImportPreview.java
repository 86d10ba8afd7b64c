package io.kanban.cli.command.transfer;

import io.kanban.cli.framework.Output;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.TextTable;
import io.kanban.internal.model.Definition;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Argv;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The table of a dry run: what a pipeline expands to, or what was made of a backlog's cards. */
final class ImportPreview {
    private static final int PARENTS_SHOWN = 4;

    private ImportPreview() {}

    static void print(Iterable<ImportRow> rows, Output out) {
        TextTable table = new TextTable(out::line, out.style(), out.width(), "KEY", "STATUS", "PRI", "AFTER", "TASK");
        for (ImportRow row : rows) {
            Definition task = Definition.of(row.task());
            table.row(
                    Objects.requireNonNullElse(task.key, "-"),
                    row.askedStatus(),
                    task.priority,
                    parents(task.parents.keySet()),
                    work(task) + (task.labels.isEmpty() ? "" : "  " + task.labels));
        }
        table.finish();
    }

    private static String parents(Collection<String> keys) {
        String first = keys.stream().limit(PARENTS_SHOWN).collect(Collectors.joining(" "));
        int more = keys.size() - PARENTS_SHOWN;
        return keys.isEmpty() ? "-" : more > 0 ? first + " and " + more + " more" : first;
    }

    /** The variables and the command as a shell would take them; for a card, its title. */
    private static String work(Definition task) {
        String variables = task.env.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + SafeText.shell(List.of(variable.getValue())) + " ")
                .collect(Collectors.joining());
        int script = Argv.shellTextIndex(task.command);
        if (script >= 0 && script == task.command.size() - 1) {
            return variables + task.command.get(script).strip();
        }
        return variables + (task.command.isEmpty() ? task.title : SafeText.shell(task.command));
    }
}

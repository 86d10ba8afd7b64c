package io.kanban.cli.command.view;

import io.kanban.Progress;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.FlowJson;
import io.kanban.format.json.Json;
import io.kanban.format.json.TaskJson;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonGenerator;

/** The board as a column of cards for each status. */
final class BoardColumns {
    private static final Set<TaskStatus> ALWAYS_SHOWN =
            EnumSet.of(TaskStatus.READY, TaskStatus.RUNNING, TaskStatus.DONE);
    private static final int NARROWEST = 16;
    private static final int WIDEST = 40;
    private static final int GAP = 2;
    private static final int LONGEST_PROGRESS = 40;

    private record Column(TaskStatus status, long count, List<Task> tasks, Map<Long, Progress> progress) {
        String heading() {
            return status.name() + " (" + count + ")";
        }

        /** It comes before the title, which a narrow column cuts. */
        private String mark(Task task) {
            Progress latest = progress.get(task.id());
            if (latest == null) {
                return task.suspended() ? "[suspended] " : "";
            }
            return "[" + Checks.storable(latest.toString(), LONGEST_PROGRESS) + "] ";
        }

        /** Escaped, with a last line for the tasks that are left out. */
        List<String> cards(int most) {
            List<String> cards = new ArrayList<>();
            tasks.stream()
                    .limit(most)
                    .forEach(task -> cards.add(task.id() + " " + SafeText.line(mark(task) + task.title())));
            if (count > cards.size()) {
                cards.add("… " + (count - cards.size()) + " more");
            }
            return cards;
        }
    }

    private final Map<TaskStatus, Long> counts;
    private final List<Column> all;
    private final List<Column> shown;

    private BoardColumns(Map<TaskStatus, Long> counts, List<Column> all) {
        this.counts = counts;
        this.all = all;
        this.shown = all.stream()
                .filter(column -> column.count() > 0 || ALWAYS_SHOWN.contains(column.status()))
                .toList();
    }

    static BoardColumns read(
            Tasks tasks, Map<Long, Progress> progress, TaskQuery query, Map<TaskStatus, Long> counts, int limit) {
        List<Column> columns = new ArrayList<>();
        for (TaskStatus status : TaskStatus.values()) {
            long count = counts.getOrDefault(status, 0L);
            TaskQuery first = query.toBuilder()
                    .status(status)
                    .newestFirst(status.isFinal())
                    .limit(Math.min(count, limit))
                    .build();
            columns.add(new Column(
                    status,
                    count,
                    first.limit() == 0 ? List.of() : tasks.list(first).toList(),
                    progress));
        }
        return new BoardColumns(counts, columns);
    }

    void json(JsonGenerator out) {
        out.writeStartObject();
        BoardJson.counts(out, counts);
        Json.array(out, "columns", all, (array, column) -> {
            array.writeStartObject();
            array.writeStringProperty("status", column.status().toString());
            array.writeNumberProperty("count", column.count());
            Json.array(array, "tasks", column.tasks(), (list, task) -> {
                TaskJson.fields(list.writeStartObject(), task);
                FlowJson.progress(list.writeName("progress"), column.progress().get(task.id()));
                list.writeEndObject();
            });
            array.writeEndObject();
        });
        out.writeEndObject();
    }

    /** Side by side, in as many bands as the width needs. */
    String inWindow(Style style, int width, int height) {
        int fitting = Math.max(1, (width - 1 + GAP) / (NARROWEST + GAP));
        int bands = (shown.size() + fitting - 1) / fitting;
        int across = (shown.size() + bands - 1) / bands;
        // The last column stays free: some terminals wrap as soon as it is filled.
        int columnWidth = Math.max(1, Math.min(WIDEST, (width - 1 + GAP) / across - GAP));
        int cards = Math.max(0, height / bands - 4);
        List<String> drawn = new ArrayList<>();
        for (int from = 0; from < shown.size(); from += across) {
            drawn.add(band(shown.subList(from, Math.min(shown.size(), from + across)), style, columnWidth, cards));
        }
        return String.join("\n", drawn);
    }

    /** One under the other, with whole titles. */
    String stacked() {
        StringBuilder text = new StringBuilder();
        for (Column column : shown) {
            text.append(column.heading()).append('\n');
            column.cards(Integer.MAX_VALUE)
                    .forEach(card -> text.append("  ").append(card).append('\n'));
        }
        return text.toString();
    }

    private static String band(List<Column> columns, Style style, int width, int mostCards) {
        List<List<String>> cells = new ArrayList<>();
        for (Column column : columns) {
            List<String> lines = new ArrayList<>();
            lines.add(style.bold(
                    style.status(column.status(), SafeText.pad(SafeText.fit(column.heading(), width), width))));
            lines.add(style.status(column.status(), "─".repeat(width)));
            column.cards(mostCards).forEach(card -> lines.add(SafeText.pad(SafeText.fit(card, width), width)));
            cells.add(lines);
        }
        StringBuilder text = new StringBuilder();
        int rows = cells.stream().mapToInt(List::size).max().orElse(0);
        for (int row = 0; row < rows; row++) {
            StringBuilder line = new StringBuilder();
            for (List<String> lines : cells) {
                line.append(row < lines.size() ? lines.get(row) : " ".repeat(width))
                        .append(" ".repeat(GAP));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}

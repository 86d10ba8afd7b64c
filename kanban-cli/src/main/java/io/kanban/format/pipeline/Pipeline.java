package io.kanban.format.pipeline;

import io.kanban.format.Suggestions;
import io.kanban.format.field.InputErrors;
import io.kanban.format.pipeline.YamlNode.Member;
import io.kanban.format.row.RowDecoder;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.spi.ImportRow;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedReader;
import org.jspecify.annotations.Nullable;

/** A pipeline file that has been read. Each error in it names the file, the line and the column. */
public final class Pipeline {
    static final List<String> SECTIONS = List.of("params", "defaults", "tasks");

    private static final Map<String, String> ALSO_KNOWN_AS =
            Map.of("jobs", "tasks", "steps", "tasks", "parameters", "params", "inputs", "params", "env", "params");
    private static final int MOST_CHARS = 8 << 20;
    private static final int MOST_TASKS = 1_000_000;
    private static final long MOST_CHARS_WRITTEN_OUT = 1L << 30;
    private static final int MOST_NOTICES = 10;

    private final List<String> notices = new ArrayList<>();
    private final Map<String, String> parameters;
    private final PipelineFields defaults;
    private final List<PipelineTask> tasks = new ArrayList<>();
    private final PipelineGraph graph;

    private Pipeline(Position.Source source, Map<String, String> given) {
        Map<String, YamlNode> sections = sections(YamlReader.read(source));
        YamlNode absent = new YamlNode.Scalar(source.start(), "", true, false);
        defaults = new PipelineFields(
                sections.getOrDefault("defaults", absent)
                        .asMembers("defaults", "Write it like defaults: {timeout: 10m}."),
                null);
        defaults.noticeScripts(notices::add);
        long count = 0;
        for (Member entry : sections.getOrDefault("tasks", absent)
                .asMembers("tasks", "Start each task with its name and a colon, without a dash.")) {
            PipelineTask task = PipelineTask.read(entry, defaults);
            count += task.matrix().size();
            if (count > MOST_TASKS) {
                throw task.at().error("the file passes the limit of 1,000,000 tasks", "Split it.");
            }
            task.fields().noticeScripts(notices::add);
            tasks.add(task);
        }
        graph = new PipelineGraph(tasks);
        parameters = PipelineParameters.defaults(sections.getOrDefault("params", absent), given, notices::add);
    }

    /**
     * Reads and checks the file's structure. The tasks' values are checked as {@link #rows} reaches them.
     *
     * @param name what errors call the file
     * @param given the values of parameters
     */
    public static Pipeline read(Reader input, String name, Map<String, String> given) throws IOException {
        String text = IOUtils.toString(new BoundedReader(input, MOST_CHARS + 1));
        if (text.length() > MOST_CHARS) {
            throw InputErrors.invalid(
                    name + " is longer than the limit of 8 MiB for YAML",
                    "Use a matrix for tasks that are alike, or import JSON Lines.");
        }
        return new Pipeline(new Position.Source(name, text.replace("\r\n", "\n").replace('\r', '\n')), given);
    }

    private static Map<String, YamlNode> sections(@Nullable YamlNode root) {
        Map<String, YamlNode> sections = new HashMap<>();
        if (root == null) {
            return sections;
        }
        for (Member section : root.asMembers("a pipeline", "Start with the line tasks: and put each task under it.")) {
            if (SECTIONS.contains(section.name())) {
                sections.put(section.name(), section.value());
            } else if (!section.name().startsWith("x-")) {
                throw section.at().error(unknownSection(section.name()), fixFor(section));
            }
        }
        return sections;
    }

    private static String unknownSection(String name) {
        return "unknown key " + InputErrors.quoted(name)
                + Suggestions.suggestion(ALSO_KNOWN_AS.getOrDefault(name, name), SECTIONS);
    }

    private static String fixFor(Member section) {
        return section.name().startsWith("\u00a0")
                ? "This line is indented with no-break spaces, as text from a web page often is. Use plain ones."
                : "A pipeline has params, defaults and tasks. A task goes under tasks, indented.";
    }

    /** The tasks in the file's order, each matrix written out as it is reached. */
    public Iterator<ImportRow> rows(RowDecoder decoder, Consumer<String> told) {
        notices.stream().limit(MOST_NOTICES).forEach(told);
        defaults.check(decoder);
        Iterator<PipelineTask> entries = tasks.iterator();
        // A flattened stream would make all of a matrix's cells at once when it is read through an iterator.
        return new Iterator<>() {
            private Iterator<ImportRow> cells = Collections.emptyIterator();
            private long chars;

            @Override
            public boolean hasNext() {
                return cells.hasNext() || entries.hasNext();
            }

            @Override
            public ImportRow next() {
                if (!cells.hasNext()) {
                    cells = cells(entries.next(), decoder);
                }
                ImportRow row = cells.next();
                chars += length(Definition.of(row.task()));
                if (chars > MOST_CHARS_WRITTEN_OUT) {
                    throw InputErrors.invalid(
                            row.place() + ": written out, the tasks pass the limit of 1 GiB",
                            "Move long scripts and texts into files that the tasks read.");
                }
                return row;
            }
        };
    }

    private Iterator<ImportRow> cells(PipelineTask task, RowDecoder decoder) {
        ImportRow shared = task.fields().decode(task.name(), task.at(), parameters, decoder);
        Map<String, Boolean> parents = graph.parentKeys(task);
        Position place = graph.place(task);
        return IntStream.range(0, task.matrix().size())
                .mapToObj(cell -> task.cell(cell, shared, parents, place))
                .iterator();
    }

    private static long length(Definition task) {
        long chars = 0;
        for (DefinitionField field : DefinitionField.ALL) {
            chars += String.valueOf(field.get(task)).length();
        }
        return chars;
    }
}

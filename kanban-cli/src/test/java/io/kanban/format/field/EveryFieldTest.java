package io.kanban.format.field;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.FieldSample;
import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Trait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/**
 * Takes a value of each described field through the library and the commands, so that a new field cannot be forgotten
 * in one of them. EveryFieldOverHttpTest and EveryFieldOverMcpTest do the same for the servers.
 */
class EveryFieldTest {
    @Nested
    class OnFile extends Walk {}

    @Nested
    class OnServer extends Walk {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Test
    void theManualListsIt() throws IOException {
        Path root = Files.exists(Path.of("docs")) ? Path.of("") : Path.of("..");
        String manual = Files.readString(root.resolve("docs/import-export.md"));
        String fields = manual.substring(manual.indexOf("### Fields"), manual.indexOf("### Files"));
        for (DefinitionField field : DefinitionField.ALL) {
            assertTrue(fields.contains("`" + field + "`"), "docs/import-export.md lacks " + field);
        }
    }

    abstract static class Walk extends CommandTest {
        @Test
        void theBoardStoresItAndJsonAndShowPrintIt() {
            long plain = board.tasks().create(FieldSample.plainTask().build()).id();
            for (FieldSample sample : FieldSample.all()) {
                long id = board.tasks().create(sample.task()).id();

                sample.assertIn(board.tasks().get(id));
                assertEquals(
                        sample.json(), kanban("show", id, "--json").ok().json().get(sample.exportedName()));
                assertNotEquals(page(plain), page(id), "show does not print " + sample.field());
            }
        }

        @Test
        void createSetsIt() {
            for (FieldSample sample : FieldSample.all()) {
                List<String> line = new ArrayList<>(List.of("create"));
                line.add(sample.field() == DefinitionField.TITLE ? sample.text() : "plain");
                if (sample.field() != DefinitionField.TITLE) {
                    line.addAll(option(sample));
                }
                if (sample.field() != DefinitionField.COMMAND) {
                    line.addAll(List.of("--", "true"));
                }
                sample.assertIn(board.tasks().get(kanban(line.toArray()).id()));
            }
        }

        @Test
        void editSetsAndUnsetsIt() {
            for (FieldSample sample : FieldSample.all()) {
                long id = board.tasks().create(FieldSample.plainTask().build()).id();
                List<String> line = new ArrayList<>(List.of("edit", Long.toString(id)));
                line.addAll(option(sample));
                kanban(line.toArray()).ok();
                sample.assertIn(board.tasks().get(id));

                String name = sample.field().toString().replace('_', '-');
                if (sample.field().has(Trait.ALWAYS_SET)) {
                    kanban("edit", id, "--unset", name).fails(2, name);
                } else {
                    kanban("edit", id, "--unset", name).ok();
                    sample.assertResetIn(board.tasks().get(id));
                }
            }
        }

        @Test
        void anExportIsImportedWithIt() {
            List<FieldSample> samples = FieldSample.all();
            samples.forEach(sample -> board.tasks().create(sample.task()));
            for (String format : List.of("jsonl", "csv")) {
                String location = folder.resolve(format).toString();
                try (Board other = Kanban.at(location).openOrCreate()) {
                    shell.withStdin(kanban("export", "--format", format).ok().out())
                            .run("import", "-", "--board", location)
                            .ok();
                    List<Task> imported =
                            other.tasks().list(TaskQuery.builder().build()).toList();
                    for (int i = 0; i < samples.size(); i++) {
                        samples.get(i).assertIn(imported.get(i));
                    }
                }
            }
        }

        /** What {@code show} prints, without the id and the lines that follow from the task's status. */
        private String page(long id) {
            return kanban("show", id).ok().out().replace("Task " + id, "").replaceAll("(?m)^ +(Status|Why) .*\n", "");
        }

        private static List<String> option(FieldSample sample) {
            String option = "--" + sample.field().toString().replace('_', '-');
            return switch (sample.field().kind()) {
                case FLAG -> List.of(option);
                case ARGV -> List.of("--", sample.text());
                case NAMES -> List.of(option.replaceFirst("s$", ""), sample.text());
                default -> List.of(option, sample.text());
            };
        }
    }
}

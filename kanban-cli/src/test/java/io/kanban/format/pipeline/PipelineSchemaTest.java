package io.kanban.format.pipeline;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.TaskStatus;
import io.kanban.cli.testing.Tree;
import io.kanban.format.field.RowField;
import io.kanban.internal.model.DefinitionField;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the schema that editors use to what the reader takes. */
class PipelineSchemaTest {
    private static final Path ROOT = Files.exists(Path.of("docs")) ? Path.of("") : Path.of("..");

    private final Tree schema;
    private final Tree fields;

    PipelineSchemaTest() throws IOException {
        schema = Tree.parse(Files.readString(ROOT.resolve("kanban-cli/src/main/dist/share/pipeline.schema.json")));
        fields = schema.at("definitions.task.properties");
    }

    @Test
    void namesExactlyTheSectionsAndFields() {
        assertEquals(Pipeline.SECTIONS, schema.at("properties").names());
        assertEquals(
                Stream.concat(PipelineFields.ALLOWED.stream().map(RowField::toString), Stream.of("matrix"))
                        .collect(Collectors.toSet()),
                Set.copyOf(fields.names()));
    }

    @Test
    void givesEachFieldItsKind() {
        for (RowField field : PipelineFields.ALLOWED) {
            DefinitionField defined = field.defines();
            String kind = defined == null
                    ? null
                    : switch (defined.kind()) {
                        case TEXT, NAME, FREE_TEXT, PATH, TIME -> "text";
                        case WHOLE -> "whole";
                        case FLAG -> "flag";
                        case DURATION -> "duration";
                        case NAMES -> "list";
                        case TEXT_OR_JSON, ARGV, VARIABLES -> null;
                    };
            if (kind != null) {
                assertEquals("#/definitions/" + kind, fields.text(field + ".$ref"), field::toString);
            }
        }
    }

    @Test
    void theReaderTakesEachValueThatItOffers() throws IOException {
        List<?> statuses = (List<?>) fields.get("status.enum");
        assertEquals(
                Arrays.stream(TaskStatus.values()).map(TaskStatus::toString).collect(Collectors.toSet()),
                statuses.stream().filter(Objects::nonNull).collect(Collectors.toSet()));
        for (Object flag : (List<?>) schema.get("definitions.flag.enum")) {
            assertEquals(List.of(), PipelineErrorsTest.notices("tasks: {a: {review: " + flag + "}}"));
        }
        for (String duration : List.of("90", "1.5h", "1h30m", "1h 30m", "250ms", "2d")) {
            assertTrue(duration.matches(schema.text("definitions.duration.pattern")), duration);
            assertEquals(List.of(), PipelineErrorsTest.notices("tasks: {a: {timeout: " + duration + "}}"));
        }
    }
}

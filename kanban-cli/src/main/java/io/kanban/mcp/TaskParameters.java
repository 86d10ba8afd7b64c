package io.kanban.mcp;

import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Trait;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A task's fields as the arguments of {@code create_tasks} and {@code edit_task}. */
final class TaskParameters {
    private static final ToolParameter SHELL =
            ToolParameter.text("shell", "Instead of command: text for sh -c.").behind(Permit.COMMANDS);
    private static final ToolParameter RUN =
            ToolParameter.text("run", "Or text for bash -e -o pipefail.").behind(Permit.COMMANDS);
    private static final ToolParameter AFTER =
            ToolParameter.tasks("after", "Ids or keys of tasks that must be done first.");
    private static final ToolParameter AFTER_ANY =
            ToolParameter.tasks("after_any", "Ids or keys of tasks that must end first, in any way.");
    private static final ToolParameter TRIAGE = ToolParameter.flag("triage", "An idea, which runs only once promoted.");

    static final List<ToolParameter> TO_CREATE = Stream.concat(
                    DefinitionField.ALL.stream().map(TaskParameters::describe),
                    Stream.of(SHELL, RUN, AFTER, AFTER_ANY, TRIAGE))
            .toList();

    static final List<ToolParameter> TO_EDIT = Stream.concat(
                    DefinitionField.ALL.stream()
                            .filter(field -> !field.has(Trait.IDENTIFIES))
                            .map(TaskParameters::describeWithReset),
                    Stream.of(SHELL.orNull(), RUN.orNull(), AFTER, AFTER_ANY))
            .toList();

    private TaskParameters() {}

    private static ToolParameter describe(DefinitionField field) {
        String name = field.toString();
        ToolParameter parameter = switch (field.kind()) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH, DURATION, TIME -> ToolParameter.text(name, field.summary());
            case WHOLE -> ToolParameter.whole(name, field.summary());
            case FLAG -> ToolParameter.flag(name, field.summary());
            case NAMES, ARGV -> ToolParameter.texts(name, field.summary());
            case VARIABLES ->
                ToolParameter.of(name, "object", field.summary())
                        .with("additionalProperties", Map.of("type", "string"));
        };
        return field.has(Trait.CONTROLS_COMMAND) ? parameter.behind(Permit.COMMANDS) : parameter;
    }

    /** In an edit, null resets any field but the title, and removes a single variable. */
    private static ToolParameter describeWithReset(DefinitionField field) {
        ToolParameter parameter = describe(field);
        if (field.kind() == DefinitionField.Kind.VARIABLES) {
            parameter = parameter.with("additionalProperties", Map.of("type", List.of("string", "null")));
        }
        return field == DefinitionField.TITLE ? parameter : parameter.orNull();
    }
}

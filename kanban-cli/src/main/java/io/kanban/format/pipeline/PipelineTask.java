package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.format.field.InputErrors;
import io.kanban.format.pipeline.YamlNode.Member;
import io.kanban.internal.model.Definition;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An entry under {@code tasks}, which stands for one task or for each cell of its matrix. */
record PipelineTask(String name, Position at, PipelineFields fields, Matrix matrix) {
    static PipelineTask read(Member entry, PipelineFields defaults) {
        String what = "the task " + InputErrors.quoted(entry.name());
        String fix = "Put its fields on the lines below its name, indented, like run: make.";
        if (entry.value().isNull()) {
            throw entry.at().error(what + " has no fields", fix);
        }
        Matrix matrix = Matrix.NONE;
        List<Member> fields = new ArrayList<>();
        for (Member member : entry.value().asMembers(what, fix)) {
            if (member.name().equalsIgnoreCase(PipelineFields.MATRIX) && matrix == Matrix.NONE) {
                matrix = Matrix.read(member);
            } else {
                fields.add(member);
            }
        }
        return new PipelineTask(entry.name().strip(), entry.at(), new PipelineFields(fields, defaults), matrix);
    }

    Stream<String> keys() {
        return IntStream.range(0, matrix.size()).mapToObj(cell -> name + matrix.suffix(cell));
    }

    /**
     * One cell's row.
     *
     * @param shared what all the cells have in common
     * @param parents the keys of its parents, and whether each must succeed
     */
    ImportRow cell(int cell, ImportRow shared, Map<String, Boolean> parents, Position place) {
        NewTask.Builder task = shared.task().toBuilder();
        String suffix = matrix.suffix(cell);
        try {
            if (!suffix.isEmpty()) {
                String title = Definition.of(shared.task()).title;
                task.key(name + suffix);
                task.title(Checks.storable(title + (title.equals(name) ? "" : " ") + suffix, Checks.MAX_LINE_CHARS));
                matrix.variables(cell).forEach(task::env);
            }
        } catch (InvalidInputException e) {
            throw at.error(e);
        }
        NewTask built = task.build();
        // The builder would refuse as many parents as a large matrix has. Pipeline limits their number instead.
        Definition.of(built).parents.putAll(parents);
        return new ImportRow(place.toString(), null, built, shared.past());
    }
}

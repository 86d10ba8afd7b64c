package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.format.field.InputErrors;
import io.kanban.format.pipeline.YamlNode.Member;
import io.kanban.format.text.SafeText;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Every combination of some variables' values. Cells are numbered with the last variable changing fastest, and are made
 * only when asked for.
 */
final class Matrix {
    /** What a task without a matrix has: one cell, with no variables. */
    static final Matrix NONE = new Matrix(List.of(), 1);

    private static final int MOST_CELLS = 100_000;
    private static final int LONGEST_IN_KEY = 200;
    private static final String FIX = "Write it like matrix: {OS: [debian, alpine]}.";

    /** One variable. Its stride is how many cells in a row share a value. */
    private record Axis(String name, List<String> values, List<String> inKeys, int stride) {
        int indexIn(int cell) {
            return cell / stride % values.size();
        }
    }

    private final List<Axis> axes;
    private final int size;

    private Matrix(List<Axis> axes, int size) {
        this.axes = axes;
        this.size = size;
    }

    static Matrix read(Member matrix) {
        List<Member> variables = List.copyOf(matrix.value().asMembers("matrix", FIX));
        if (variables.isEmpty()) {
            throw matrix.at().error("the matrix has no variables", FIX);
        }
        List<Axis> axes = new ArrayList<>();
        long size = 1;
        for (int i = variables.size() - 1; i >= 0; i--) {
            List<String> values = values(variables.get(i));
            axes.add(new Axis(
                    variables.get(i).name(),
                    values,
                    values.stream().map(Matrix::inKey).toList(),
                    (int) size));
            size *= values.size();
            if (size > MOST_CELLS) {
                throw matrix.at()
                        .error(
                                "the matrix has more than the limit of 100,000 cells",
                                "Split it, or let a task add the work with `kanban spawn --each`.");
            }
        }
        Collections.reverse(axes);
        return new Matrix(axes, (int) size);
    }

    private static List<String> values(Member variable) {
        String what = "a value of " + variable.name();
        if (variable.value().isNull() || variable.value().asItems().isEmpty()) {
            throw variable.at().error("the matrix variable " + variable.name() + " has no values", FIX);
        }
        List<String> values = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (YamlNode item : variable.value().asItems()) {
            String value = item.asText(what, FIX + " For other combinations, write a second task.");
            if (!seen.add(value)) {
                throw item.at().error(variable.name() + " has the value " + InputErrors.quoted(value) + " twice", null);
            }
            try {
                values.add(Checks.text(what, value));
            } catch (InvalidInputException e) {
                throw item.at().error(e);
            }
        }
        try {
            Checks.envName(variable.name());
        } catch (InvalidInputException e) {
            throw variable.at().error(e);
        }
        return values;
    }

    /** A key is one short line. The digest keeps apart long values that begin alike. */
    private static String inKey(String value) {
        String line = SafeText.line(value);
        return line.length() <= LONGEST_IN_KEY
                ? line
                : Checks.storable(line, LONGEST_IN_KEY / 4)
                        + Sha256.hex(value.getBytes(StandardCharsets.UTF_8)).substring(0, 12);
    }

    int size() {
        return size;
    }

    /** What follows the task's name in a cell's key, such as {@code [3.10,debian]}. */
    String suffix(int cell) {
        StringJoiner suffix = new StringJoiner(",", "[", "]").setEmptyValue("");
        axes.forEach(axis -> suffix.add(axis.inKeys().get(axis.indexIn(cell))));
        return suffix.toString();
    }

    Map<String, String> variables(int cell) {
        Map<String, String> variables = new LinkedHashMap<>();
        axes.forEach(axis -> variables.put(axis.name(), axis.values().get(axis.indexIn(cell))));
        return variables;
    }
}

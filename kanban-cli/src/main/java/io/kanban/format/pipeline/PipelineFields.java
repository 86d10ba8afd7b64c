package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.format.field.FieldSpellings;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import io.kanban.format.field.Values;
import io.kanban.format.pipeline.YamlNode.Member;
import io.kanban.format.row.RowDecoder;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Kind;
import io.kanban.internal.spi.ImportRow;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that a pipeline gives to one task, or to all as defaults. Each keeps its position for errors. */
final class PipelineFields {
    static final String MATRIX = "matrix";

    private static final RowField KEY = RowField.of(DefinitionField.KEY);
    private static final RowField TITLE = RowField.of(DefinitionField.TITLE);
    private static final RowField ENV = RowField.of(DefinitionField.ENV);

    /** A task's name stands in for its key and its id. */
    static final List<RowField> ALLOWED = RowField.ALL.stream()
            .filter(field -> field != KEY && field != RowField.ID && field != RowField.VERSION)
            .toList();

    private final Map<RowField, Member> own = new TreeMap<>();
    private final @Nullable PipelineFields defaults;

    PipelineFields(Collection<Member> members, @Nullable PipelineFields defaults) {
        this.defaults = defaults;
        members.forEach(this::add);
    }

    private void add(Member member) {
        RowField field = FieldSpellings.find(member.name());
        if (field == null) {
            Stream<String> names = ALLOWED.stream().map(RowField::toString);
            throw member.at()
                    .error(FieldSpellings.unknownName(
                            "field",
                            member.name(),
                            (defaults == null ? names : Stream.concat(names, Stream.of(MATRIX))).toList()));
        }
        if (!ALLOWED.contains(field)) {
            throw member.at().error("a pipeline has no field " + field, "A task's name is its key.");
        }
        own.forEach((other, earlier) -> {
            if (other == field || (field.defines() != null && other.defines() == field.defines())) {
                String cause =
                        other == field ? field + " is given twice" : "both " + other + " and " + field + " are given";
                throw member.at()
                        .error(
                                cause,
                                "Keep this one, or the one on line "
                                        + earlier.at().line() + ".");
            }
        });
        own.put(field, member);
    }

    boolean sets(RowField field) {
        return own.containsKey(field);
    }

    /** The task's own value, else the default; null if it has neither. */
    @Nullable
    YamlNode get(RowField field) {
        Member member = merged().get(field);
        return member == null || member.value().isNull() ? null : member.value();
    }

    /** A task's field replaces the default under any of its names, as {@code shell} does {@code run}. */
    private Map<RowField, Member> merged() {
        Map<RowField, Member> merged = new TreeMap<>(own);
        if (defaults != null) {
            defaults.own.forEach((field, member) -> {
                if (field.defines() == null || own.keySet().stream().noneMatch(f -> f.defines() == field.defines())) {
                    merged.putIfAbsent(field, member);
                }
            });
        }
        return merged;
    }

    /** The task without its parents. Its variables are the parameters, then the defaults', then its own. */
    ImportRow decode(String name, Position at, Map<String, String> parameters, RowDecoder decoder) {
        Map<RowField, @Nullable Object> values = new TreeMap<>();
        Map<RowField, Member> members = merged();
        members.keySet().removeAll(List.of(RowField.AFTER, RowField.AFTER_ANY));
        members.forEach((field, member) -> values.put(field, value(field, member.value())));
        Map<String, @Nullable String> variables = new LinkedHashMap<>(parameters);
        if (defaults != null) {
            variables.putAll(defaults.variables());
        }
        variables.putAll(variables());
        values.put(ENV, variables);
        values.put(KEY, name);
        if (values.get(TITLE) == null || "".equals(values.get(TITLE))) {
            values.put(TITLE, name);
        }
        try {
            return decoder.decodeValues(at.toString(), values);
        } catch (InvalidInputException e) {
            // The decoder does not say which field it refused, so each is tried alone.
            members.forEach((field, member) -> check(field, member, decoder));
            throw at.error(e);
        }
    }

    /** Checks each value by itself, which finds a bad default even if every task replaces it. */
    void check(RowDecoder decoder) {
        own.forEach((field, member) -> {
            if (field != RowField.AFTER && field != RowField.AFTER_ANY) {
                check(field, member, decoder);
            }
        });
    }

    private static void check(RowField field, Member member, RowDecoder decoder) {
        if (field == ENV && member.value() instanceof YamlNode.Mapping variables) {
            for (Member variable : variables.members().values()) {
                String value = variable.value().asText("env " + variable.name(), YamlSyntax.QUOTE);
                checkValue(field, Map.of(variable.name(), value), variable.at(), decoder);
            }
        }
        if (field != RowField.ARCHIVED) {
            checkValue(field, value(field, member.value()), member.value().at(), decoder);
        }
    }

    private static void checkValue(RowField field, @Nullable Object value, Position at, RowDecoder decoder) {
        Map<RowField, @Nullable Object> alone = new TreeMap<>();
        alone.put(TITLE, "a task");
        if (value != null) {
            alone.put(field, value);
        }
        try {
            decoder.decodeValues(at.toString(), alone);
        } catch (InvalidInputException e) {
            throw at.error(e);
        }
    }

    private Map<String, @Nullable String> variables() {
        Member env = own.get(ENV);
        Object value = env == null ? null : value(ENV, env.value());
        if (env == null || value == null) {
            return Map.of();
        }
        if (env.value() instanceof YamlNode.Mapping mapping) {
            mapping.members().values().forEach(each -> each.value().asText("env " + each.name(), YamlSyntax.QUOTE));
        }
        try {
            return Values.variables("env", value);
        } catch (InvalidInputException e) {
            throw env.value().at().error(e);
        }
    }

    private static @Nullable Object value(RowField field, YamlNode node) {
        if (node.isNull()) {
            return null;
        }
        if (isScript(field)) {
            return node.asText(field.toString(), YamlSyntax.QUOTE);
        }
        boolean json = field.isOfKind(Kind.TEXT_OR_JSON) || field == RowField.RESULT;
        return node.toValue(json && !(node instanceof YamlNode.Scalar));
    }

    private static boolean isScript(RowField field) {
        return field == RowField.RUN || field == RowField.SHELL || field.defines() == DefinitionField.VERIFY;
    }

    /** Tells of scripts that are valid, but unlikely to do what their author meant. */
    void noticeScripts(Consumer<String> notices) {
        own.forEach((field, member) -> {
            if (isScript(field) && member.value() instanceof YamlNode.Scalar script) {
                if (script.plain() && script.spansLines()) {
                    notices.accept(script.at() + ": YAML joins these lines into " + InputErrors.quoted(script.text())
                            + "; write `" + field + ": |` to keep them apart");
                } else if (script.text().contains("${{")) {
                    notices.accept(script.at() + ": ${{ }} is not filled in; parameters and matrix values are"
                            + " variables, like \"$NAME\"");
                }
            }
        });
    }
}

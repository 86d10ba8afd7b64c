package io.kanban.mcp;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import io.kanban.format.field.Numbers;
import io.kanban.format.field.Values;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call's arguments, whose names have been checked. An argument that is null counts as left out. */
final class ToolArguments {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    ToolArguments(Map<?, ?> arguments, List<ToolParameter> params, Set<Permit> granted) {
        arguments.forEach((name, value) -> values.put(String.valueOf(name), value));
        for (String name : values.keySet()) {
            ToolParameter param = params.stream()
                    .filter(known -> known.name().equals(name))
                    .findFirst()
                    .orElseThrow(() -> unknown(name, params, granted));
            Permit permit = param.permit();
            if (permit != null) {
                permit.require(granted, "the field '" + name + "'");
            }
        }
        for (ToolParameter param : params) {
            if (param.needed() && values.get(param.name()) == null) {
                throw new InvalidInputException(
                        "invalid_input",
                        "the field '" + param.name() + "' is missing",
                        String.valueOf(param.schema().get("description")));
            }
        }
    }

    private static InvalidInputException unknown(String name, List<ToolParameter> params, Set<Permit> granted) {
        List<String> names = params.stream()
                .filter(param -> param.isOffered(granted))
                .map(ToolParameter::name)
                .toList();
        return new InvalidInputException(
                "invalid_input",
                "unknown field '" + Checks.storable(name, 60) + "'" + Suggestions.suggestion(name, names),
                "The fields are: " + String.join(", ", names) + ".");
    }

    Optional<String> text(String name) {
        return value(name).map(value -> Values.text(name, value));
    }

    /** Text, or JSON that was sent as a value and not as a string. */
    Optional<String> textOrJson(String name) {
        return value(name).map(Values::textOrJson);
    }

    Optional<Long> whole(String name, long least, long most) {
        return value(name).map(value -> {
            long number = Checks.atLeast(name, Numbers.whole(name, value), least);
            if (number > most) {
                throw Checks.invalid(name + " must be at most " + most + ", not " + number);
            }
            return number;
        });
    }

    boolean flag(String name) {
        return value(name).map(value -> Values.flag(name, value)).orElse(false);
    }

    Optional<Duration> duration(String name) {
        return value(name).map(value -> Values.duration(name, value));
    }

    List<String> texts(String name) {
        return value(name).map(value -> Values.list(name, value)).orElse(List.of());
    }

    Optional<Object> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** The arguments that were sent, null ones too, other than these. */
    Map<String, @Nullable Object> except(String... names) {
        Map<String, @Nullable Object> rest = new LinkedHashMap<>(values);
        rest.keySet().removeAll(List.of(names));
        return rest;
    }
}

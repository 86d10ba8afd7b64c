package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import io.kanban.format.field.JsonValues;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value of a YAML file, with its position. A scalar is always text, so that 3.10, 010 and no stay as typed. */
sealed interface YamlNode {
    Position at();

    /** A text. It is plain if it was written without quotes, and not as a block. */
    record Scalar(Position at, String text, boolean plain, boolean spansLines) implements YamlNode {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
        private static final Pattern JSON_LITERAL = Pattern.compile("true|false|-?(0|[1-9]\\d{0,30})(\\.\\d{1,30})?");

        @Override
        public boolean isNull() {
            return plain && NULLS.contains(text);
        }
    }

    record Sequence(Position at, List<YamlNode> items) implements YamlNode {}

    record Mapping(Position at, Map<String, Member> members) implements YamlNode {}

    /** A key of a mapping with its value. The position is the key's. */
    record Member(String name, Position at, YamlNode value) {}

    default boolean isNull() {
        return false;
    }

    /** The members of a mapping. A value that was left out has none. */
    default Collection<Member> asMembers(String what, String fix) {
        if (this instanceof Mapping mapping) {
            return mapping.members().values();
        }
        if (isNull()) {
            return List.of();
        }
        throw YamlSyntax.noBreakSpace(at(), at().line()).orElseGet(() -> mismatch(what, "a mapping", fix));
    }

    /** The items of a list. Any other value is a list of one. */
    default List<YamlNode> asItems() {
        return this instanceof Sequence sequence ? sequence.items() : List.of(this);
    }

    default String asText(String what, String fix) {
        if (this instanceof Scalar scalar) {
            return scalar.text();
        }
        throw mismatch(what, "text", fix);
    }

    private InvalidInputException mismatch(String what, String wanted, String fix) {
        String found = this instanceof Scalar ? "text" : this instanceof Sequence ? "a list" : "a mapping";
        return at().error(what + " must be " + wanted + ", not " + found, fix);
    }

    /** The value as strings, lists and maps. With {@code typed}, what JSON would write without quotes has its type. */
    default @Nullable Object toValue(boolean typed) {
        if (this instanceof Scalar scalar) {
            if (typed && scalar.isNull()) {
                return null;
            }
            boolean literal = typed
                    && scalar.plain()
                    && Scalar.JSON_LITERAL.matcher(scalar.text()).matches();
            return literal ? JsonValues.parse("a value", scalar.text()) : scalar.text();
        }
        if (this instanceof Mapping mapping) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            mapping.members()
                    .forEach((name, member) -> members.put(name, member.value().toValue(typed)));
            return members;
        }
        List<@Nullable Object> items = new ArrayList<>();
        asItems().forEach(item -> items.add(item.toValue(typed)));
        return items;
    }
}

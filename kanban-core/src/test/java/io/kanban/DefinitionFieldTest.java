package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DefinitionFieldTest {
    /** These are stored in other ways, or not at all, and an edit does not compare them. */
    private static final Set<String> UNDESCRIBED =
            Set.of("parents", "triage", "createdFrom", "workspaceNamed", "priorityNamed", "keyScope", "asSpawned");

    private static final Map<Class<?>, Object> OTHER_VALUES = Map.of(
            String.class,
            "other",
            int.class,
            7,
            Integer.class,
            7,
            Long.class,
            7L,
            boolean.class,
            true,
            List.class,
            List.of("other"),
            Map.class,
            Map.of("A", "other"));

    @Test
    void eachFieldOfADefinitionHasOneDescriptionThatReadsAndWritesIt() throws IllegalAccessException {
        for (Field member : Definition.class.getDeclaredFields()) {
            if (Modifier.isStatic(member.getModifiers()) || UNDESCRIBED.contains(member.getName())) {
                continue;
            }
            Definition changed = new Definition();
            member.set(changed, OTHER_VALUES.get(member.getType()));

            List<DefinitionField> described = DefinitionField.differing(new Definition(), changed);
            assertEquals(1, described.size(), "descriptions of Definition." + member.getName() + ": " + described);

            Definition target = new Definition();
            described.get(0).put(target, described.get(0).get(changed));
            assertEquals(member.get(changed), member.get(target), member.getName());
            assertEquals(List.of(), DefinitionField.differing(changed, target.copy()), member.getName());
        }
    }

    @Test
    void aCopyHasItsOwnParents() {
        Definition original = new Definition();
        original.addParent("build", true);
        Definition copy = original.copy();
        copy.addParent("test", false);

        assertEquals(Map.of("build", true), original.parents);
        assertEquals(Map.of("build", true, "test", false), copy.parents);
    }
}

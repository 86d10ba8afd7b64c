package io.kanban.internal.text;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Refuses a null at the public API, by the argument's name, before it can fail somewhere deeper. */
public final class Required {
    private Required() {}

    /** A collection must hold no null either. */
    public static void argument(String name, @Nullable Object value) {
        if (value == null) {
            throw Checks.invalid(name + " must not be null");
        }
        if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                if (element == null) {
                    throw Checks.invalid(name + " must not hold a null");
                }
            }
        }
    }
}

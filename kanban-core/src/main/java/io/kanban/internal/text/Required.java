package io.kanban.internal.text;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Rejects null arguments at the public API with an error that names the argument. */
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

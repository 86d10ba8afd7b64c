package io.kanban.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The changes to a builder that a command line asks for. Options that were left out add none. */
public final class BuilderEdits<B> {
    private final List<Consumer<B>> steps = new ArrayList<>();

    public <T> void ifGiven(@Nullable T value, BiConsumer<B, T> setter) {
        if (value != null) {
            steps.add(builder -> setter.accept(builder, value));
        }
    }

    public <T> void each(List<T> values, BiConsumer<B, T> setter) {
        for (T value : values) {
            ifGiven(value, setter);
        }
    }

    public List<Consumer<B>> list() {
        return steps;
    }
}

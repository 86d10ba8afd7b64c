package io.kanban.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A write that can be combined with others of its kind. When several threads create a task at the same time, for
 * example, group commit can insert all of their tasks with one statement.
 *
 * <p>The combined run must give a result that running them one after the other could have given. If it throws, each
 * write is run again by itself.
 */
public final class MergeableWrite<I, R> implements Function<Transaction, R> {
    private final Object kind;
    private final I input;
    private final BiFunction<Transaction, List<I>, List<R>> useCase;

    /** The use case gives one result for each input, in their order. Bodies of equal kinds have the same one. */
    public MergeableWrite(Object kind, I input, BiFunction<Transaction, List<I>, List<R>> useCase) {
        this.kind = kind;
        this.input = input;
        this.useCase = useCase;
    }

    @Override
    public R apply(Transaction transaction) {
        return useCase.apply(transaction, List.of(input)).get(0);
    }

    public boolean mergesWith(Function<Transaction, ?> other) {
        return other instanceof MergeableWrite<?, ?> mergeable && mergeable.kind.equals(kind);
    }

    /** Runs bodies that each {@link #mergesWith} this one. */
    @SuppressWarnings("unchecked") // Bodies of one kind have one type of input.
    public List<R> applyAll(Transaction transaction, List<Function<Transaction, ?>> bodies) {
        List<I> inputs = new ArrayList<>(bodies.size());
        for (Function<Transaction, ?> body : bodies) {
            inputs.add(((MergeableWrite<I, R>) body).input);
        }
        return useCase.apply(transaction, inputs);
    }
}

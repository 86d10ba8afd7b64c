package io.kanban.worker;

import io.kanban.internal.text.Required;
import java.util.function.Function;

/**
 * Turns the values of a {@link JobType} into a task's payload and back. Several threads call it at once.
 *
 * <p>A payload can outlive the version of the program that wrote it, and anybody who can create a task can write one.
 * So decode into a class that the code names, never into one that the payload names.
 */
public interface PayloadCodec<T> {
    /** A codec of two functions, such as {@code PayloadCodec.of(UUID::toString, UUID::fromString)}. */
    static <T> PayloadCodec<T> of(Function<? super T, String> encoder, Function<String, ? extends T> decoder) {
        Required.argument("encoder", encoder);
        Required.argument("decoder", decoder);
        return new PayloadCodec<>() {
            @Override
            public String encode(T value) {
                return encoder.apply(value);
            }

            @Override
            public T decode(String payload) {
                return decoder.apply(payload);
            }
        };
    }

    /** The value as text of up to 1 MiB. */
    String encode(T value) throws Exception;

    /**
     * The value that this text stands for. A task that has no payload gives the empty text.
     *
     * @throws Exception if it stands for none, which fails the task without another attempt
     */
    T decode(String payload) throws Exception;
}

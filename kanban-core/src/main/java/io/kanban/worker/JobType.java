package io.kanban.worker;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.worker.Throwables;
import java.util.Objects;
import java.util.function.Function;

/**
 * A kind of job: a name, which is stored as the task's {@linkplain Task#type() type}, and the codec of its payload.
 * The board holds only the name and the text, so classes can be renamed, and any program can create such a task.
 *
 * <pre>{@code
 * static final JobType<UUID> SEND_MAIL = JobType.of("send-mail", PayloadCodec.of(UUID::toString, UUID::fromString));
 *
 * board.tasks().create(SEND_MAIL.task(orderId).lane("mail").build());
 * Worker worker = Worker.on(board).handle(SEND_MAIL, (id, job) -> Outcome.done(mailer.send(id))).start();
 * }</pre>
 */
public final class JobType<T> {
    private final String name;
    private final PayloadCodec<T> codec;

    private JobType(String name, PayloadCodec<T> codec) {
        this.name = name;
        this.codec = codec;
    }

    /** A type with a name of up to 255 characters. */
    public static <T> JobType<T> of(String name, PayloadCodec<T> codec) {
        Required.argument("name", name);
        Required.argument("codec", codec);
        return new JobType<>(Checks.name("type", name), codec);
    }

    /** A type whose payload is plain text. */
    public static JobType<String> of(String name) {
        return of(name, PayloadCodec.<String>of(Function.identity(), Function.identity()));
    }

    /** The name that is stored with its tasks. */
    public String name() {
        return name;
    }

    /**
     * Starts a task of this type with this payload. Its title is the type's name until you set another.
     *
     * @throws InvalidInputException if the codec refuses the value, or its text cannot be stored
     */
    public NewTask.Builder task(T value) {
        Required.argument("value", value);
        String payload;
        try {
            payload = Objects.requireNonNull(codec.encode(value), "the codec returned null");
        } catch (Exception refused) {
            throw invalid("the payload cannot be encoded for type " + name, refused);
        }
        return NewTask.titled(name).type(name).payload(payload);
    }

    /**
     * The value in the payload of a task of this type.
     *
     * @throws InvalidInputException if the task has another type, or its payload does not decode
     */
    public T payloadOf(Task task) {
        Required.argument("task", task);
        if (!name.equals(task.type().orElse(null))) {
            throw Checks.invalid("task " + task.id() + " is not of type " + name);
        }
        try {
            return Objects.requireNonNull(codec.decode(task.payload().orElse("")), "the codec returned null");
        } catch (Exception | StackOverflowError refused) { // Deep nesting overflows a parser on every attempt.
            throw invalid("the payload does not decode as type " + name, refused);
        }
    }

    @Override
    public String toString() {
        return name;
    }

    private static InvalidInputException invalid(String message, Throwable cause) {
        return new InvalidInputException("invalid_input", message + ": " + Throwables.describe(cause), null, cause);
    }
}

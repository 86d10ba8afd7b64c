package io.kanban.format.json;

import io.kanban.KanbanException;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/**
 * Helpers for writing JSON: generators, the error object, and fields of each type. A field that is not set is written
 * as null, never left out.
 */
public final class Json {
    private static final DateTimeFormatter ISO =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            // Output that an error cut short must not look complete.
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .rootValueSeparator("")
            .build();

    private Json() {}

    /** Writes compact UTF-8, with nothing between values. Closing it neither flushes nor closes the stream. */
    public static JsonGenerator generator(OutputStream out) {
        return FACTORY.createGenerator(ObjectWriteContext.empty(), out);
    }

    /** One value as text. */
    public static String text(Consumer<JsonGenerator> value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = generator(bytes)) {
            value.accept(out);
        }
        return bytes.toString(StandardCharsets.UTF_8);
    }

    public static void error(JsonGenerator out, KanbanException error) {
        error(out, error.code(), error.getMessage(), error.hint().orElse(null));
    }

    public static void error(JsonGenerator out, String code, String message, @Nullable String hint) {
        out.writeStartObject().writeObjectPropertyStart("error");
        out.writeStringProperty("code", code);
        out.writeStringProperty("message", message);
        out.writeStringProperty("hint", hint);
        out.writeEndObject().writeEndObject();
    }

    public static void notice(JsonGenerator out, String message) {
        out.writeStartObject().writeStringProperty("notice", message).writeEndObject();
    }

    public static void string(JsonGenerator out, String name, Optional<String> value) {
        out.writeStringProperty(name, value.orElse(null));
    }

    public static void number(JsonGenerator out, String name, OptionalLong value) {
        if (value.isPresent()) {
            out.writeNumberProperty(name, value.getAsLong());
        } else {
            out.writeNullProperty(name);
        }
    }

    public static void number(JsonGenerator out, String name, OptionalInt value) {
        number(out, name, value.isPresent() ? OptionalLong.of(value.getAsInt()) : OptionalLong.empty());
    }

    /** A duration as seconds, with a fraction only if it has one. */
    public static void seconds(JsonGenerator out, String name, @Nullable Duration value) {
        if (value == null) {
            out.writeNullProperty(name);
        } else if (value.toMillisPart() == 0) {
            out.writeNumberProperty(name, value.toSeconds());
        } else {
            out.writeNumberProperty(
                    name, BigDecimal.valueOf(value.toMillis(), 3).stripTrailingZeros());
        }
    }

    public static void time(JsonGenerator out, String name, @Nullable Instant value) {
        out.writeStringProperty(name, value == null ? null : iso(value));
    }

    /** ISO 8601 in UTC, always with milliseconds. */
    public static String iso(Instant time) {
        return ISO.format(time);
    }

    public static void strings(JsonGenerator out, String name, Collection<String> values) {
        array(out, name, values, JsonGenerator::writeString);
    }

    public static void ids(JsonGenerator out, String name, Collection<Long> values) {
        array(out, name, values, (generator, id) -> generator.writeNumber(id.longValue()));
    }

    public static <T> void array(
            JsonGenerator out, String name, Collection<? extends T> values, BiConsumer<JsonGenerator, T> shape) {
        out.writeArrayPropertyStart(name);
        for (T value : values) {
            shape.accept(out, value);
        }
        out.writeEndArray();
    }
}

package io.kanban.format.json;

import io.kanban.KanbanException;
import io.kanban.format.field.JsonValues;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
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

    private static final String ISO_ZEROES = "0000-00-00T00:00:00.000Z";
    private static final Instant YEAR_10000 = Instant.ofEpochSecond(253_402_300_800L);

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
        JsonValues.write(out.writeName(name), value == null ? null : seconds(value));
    }

    static Number seconds(Duration value) {
        if (value.toMillisPart() == 0) {
            return value.toSeconds();
        }
        return BigDecimal.valueOf(value.toMillis(), 3).stripTrailingZeros();
    }

    public static void time(JsonGenerator out, String name, @Nullable Instant value) {
        out.writeStringProperty(name, value == null ? null : iso(value));
    }

    /** ISO 8601 in UTC, always with milliseconds. */
    public static String iso(Instant time) {
        if (time.isBefore(Instant.EPOCH) || !time.isBefore(YEAR_10000)) {
            return ISO.format(time);
        }
        // An export has several for each task, and the formatter takes ten times as long as this.
        LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
        byte[] text = ISO_ZEROES.getBytes(StandardCharsets.ISO_8859_1);
        putDigits(text, 3, utc.getYear());
        putDigits(text, 6, utc.getMonthValue());
        putDigits(text, 9, utc.getDayOfMonth());
        putDigits(text, 12, utc.getHour());
        putDigits(text, 15, utc.getMinute());
        putDigits(text, 18, utc.getSecond());
        putDigits(text, 22, time.getNano() / 1_000_000);
        return new String(text, StandardCharsets.ISO_8859_1);
    }

    private static void putDigits(byte[] text, int lastPlace, int number) {
        for (int place = lastPlace, left = number; left > 0; place--, left /= 10) {
            text[place] = (byte) ('0' + left % 10);
        }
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

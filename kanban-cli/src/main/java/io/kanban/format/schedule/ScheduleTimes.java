package io.kanban.format.schedule;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import io.kanban.format.text.SafeText;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Reads the zones and times that users give for a schedule. A time without an offset is in the schedule's zone. */
public final class ScheduleTimes {
    private ScheduleTimes() {}

    public static ZoneId zone(String field, String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw new InvalidInputException(
                    "invalid_input",
                    field + ": '" + SafeText.fit(name, 80) + "' is not a time zone",
                    likely(name).map(zone -> "Did you mean " + zone + "?").orElse("Name it like Europe/Berlin or UTC."),
                    unknown);
        }
    }

    /** The start of a range in the past. A duration counts back from now. */
    public static Instant from(String field, String text, Instant now, ZoneId zone) {
        Instant time = Times.parse(field, text, now, Zone.of(zone));
        return text.strip().matches("\\d{4}-.*") ? time : now.minus(Duration.between(now, time));
    }

    /** The end of such a range. A date alone includes the whole of that day. */
    public static Instant to(String field, String text, Instant now, ZoneId zone) {
        Instant time = from(field, text, now, zone);
        return text.strip().matches("\\d{4}-\\d\\d-\\d\\d")
                ? time.atZone(zone)
                        .toLocalDate()
                        .plusDays(1)
                        .atStartOfDay(zone)
                        .toInstant()
                        .minusSeconds(1)
                : time;
    }

    private static Optional<String> likely(String name) {
        TreeSet<String> zones = new TreeSet<>(ZoneId.getAvailableZoneIds());
        String ending = "/" + name.toLowerCase(Locale.ROOT).replace(' ', '_');
        return zones.stream()
                .filter(zone -> ("/" + zone.toLowerCase(Locale.ROOT)).endsWith(ending))
                .findFirst()
                .or(() -> Optional.ofNullable(Suggestions.nearest(name, zones)));
    }
}

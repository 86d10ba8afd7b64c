package io.kanban.format.time;

import io.kanban.InvalidInputException;
import io.kanban.internal.text.Checks;
import java.io.File;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The user's time zone. If {@code TZ} holds something that is not a zone, times are shown in UTC, as {@code date} does,
 * and a time without an offset is refused.
 */
public final class Zone {
    public static final Zone UTC = new Zone("UTC", second -> 0);

    private static final String MACHINES = "the machine's time zone";
    private static final long DAY_SECONDS = 86_400;

    private final String name;
    private final @Nullable ZoneOffsets offsets;

    private Zone(String name, @Nullable ZoneOffsets offsets) {
        this.name = name;
        this.offsets = offsets;
    }

    /** The zone that {@code TZ} gives as a file, a name or a POSIX rule, else the machine's. */
    public static Zone of(Map<String, String> environment) {
        String variable = environment.get("TZ");
        if (variable == null) {
            return new Zone(
                    MACHINES, ZoneFile.read(new File("/etc/localtime")).orElseGet(() -> ofJdk(ZoneId.systemDefault())));
        }
        String name = withoutColon(variable);
        if (name.matches("(?i)|z|utc?|gmt")) {
            return UTC;
        }
        String given = environment.getOrDefault("TZDIR", "");
        String folder = given.isEmpty() ? "/usr/share/zoneinfo" : given;
        return new Zone(
                Checks.storable(name, Checks.MAX_NAME_CHARS),
                ZoneFile.read(name.startsWith("/") ? new File(name) : new File(folder, name))
                        // A small container has no zone files, but the JDK brings its own.
                        .or(() -> isName(name) ? Optional.of(ofJdk(ZoneId.of(name))) : PosixRule.parse(name))
                        .orElse(null));
    }

    /** A zone with Java's own rules, which are those that schedules follow. */
    public static Zone of(ZoneId zone) {
        return new Zone(zone.getId(), ofJdk(zone));
    }

    /** The zone by a name that can be stored. It throws if {@code TZ} is a rule or a file that has no such name. */
    public ZoneId id() {
        if (!name.equals(MACHINES)) {
            return named(name)
                    .orElseThrow(() -> new InvalidInputException(
                            "invalid_input",
                            "TZ is '" + name + "', which is not the name of a time zone",
                            "Give the schedule a zone, such as Europe/Berlin."));
        }
        return named("/etc/localtime").orElseGet(ZoneId::systemDefault);
    }

    /** The zone that a name stands for, or that a file is in the zone database, perhaps through a link. */
    private static Optional<ZoneId> named(String nameOrFile) {
        try {
            String name = nameOrFile.startsWith("/")
                    ? new File(nameOrFile).getCanonicalPath().replaceFirst(".*/zoneinfo/", "")
                    : nameOrFile;
            return Optional.of(name).filter(Zone::isName).map(ZoneId::of);
        } catch (IOException unresolvable) {
            return Optional.empty();
        }
    }

    /** Whether this value of {@code TZ} is the name of a well-known zone, such as {@code Asia/Tokyo}. */
    public static boolean isName(String variable) {
        return ZoneId.getAvailableZoneIds().contains(withoutColon(variable));
    }

    /** What its clocks show at that time. */
    public LocalDateTime local(Instant time) {
        int offset = offsets == null ? 0 : offsets.at(time.getEpochSecond());
        return LocalDateTime.ofEpochSecond(time.getEpochSecond() + offset, time.getNano(), ZoneOffset.UTC);
    }

    /**
     * The instants at which the zone's clocks show this time, earliest first. There is none in the hour that a clock
     * change skips, and there are two in the hour that it repeats.
     */
    public List<Instant> instants(LocalDateTime local) {
        ZoneOffsets known = known();
        long shown = local.toEpochSecond(ZoneOffset.UTC);
        return LongStream.of(shown - DAY_SECONDS, shown, shown + DAY_SECONDS)
                .map(near -> shown - known.at(near))
                .filter(second -> second + known.at(second) == shown)
                .distinct()
                .sorted()
                .mapToObj(second -> local.toInstant(ZoneOffset.UTC).plusSeconds(second - shown))
                .toList();
    }

    /** The first of {@link #instants}. A time that is skipped counts as if the clocks had not changed yet. */
    public Instant instant(LocalDateTime local) {
        return instants(local).stream()
                .findFirst()
                .orElseGet(() -> local.toInstant(ZoneOffset.UTC)
                        .minusSeconds(known().at(local.toEpochSecond(ZoneOffset.UTC) - DAY_SECONDS)));
    }

    @Override
    public String toString() {
        return name;
    }

    private ZoneOffsets known() {
        if (offsets == null) {
            throw new InvalidInputException(
                    "invalid_input",
                    "a local time cannot be read, because TZ is '" + name + "', which is no time zone",
                    "Set TZ to a name like Asia/Kolkata or a rule like IST-5:30, or give the time an offset.");
        }
        return offsets;
    }

    private static String withoutColon(String variable) {
        return variable.startsWith(":") ? variable.substring(1) : variable;
    }

    private static ZoneOffsets ofJdk(ZoneId zone) {
        return second ->
                zone.getRules().getOffset(Instant.ofEpochSecond(second)).getTotalSeconds();
    }
}

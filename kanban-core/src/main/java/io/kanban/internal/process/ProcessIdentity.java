package io.kanban.internal.process;

import java.util.Optional;

/**
 * Identifies a process uniquely. A pid is not enough: pids are reused, and mean something else in another PID namespace
 * or after a reboot.
 *
 * @param start clock ticks since boot, which no clock step moves; without {@code /proc}, the start in epoch millis
 */
public record ProcessIdentity(String bootId, String pidNamespace, long pid, long start) {
    /** The stored form, which is part of the board's format. */
    public String encode() {
        return bootId + " " + pidNamespace + " " + pid + " " + start;
    }

    /** Empty if the text is not what {@link #encode} writes. */
    public static Optional<ProcessIdentity> decode(String text) {
        String[] fields = text.strip().split(" ", -1);
        try {
            return fields.length == 4
                    ? Optional.of(new ProcessIdentity(
                            fields[0], fields[1], Long.parseLong(fields[2]), Long.parseLong(fields[3])))
                    : Optional.empty();
        } catch (NumberFormatException garbled) {
            return Optional.empty();
        }
    }
}

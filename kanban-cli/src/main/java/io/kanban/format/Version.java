package io.kanban.format;

import java.util.Objects;

/** The product's version, as the build recorded it. */
public final class Version {
    private Version() {}

    /** The jar's version; {@code development} when run from loose classes. */
    public static String number() {
        return Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
    }
}

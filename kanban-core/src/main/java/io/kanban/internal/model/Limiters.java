package io.kanban.internal.model;

/** A limiter is a lane or a resource, as something that holds tasks back. Its name here keeps the two kinds apart. */
public final class Limiters {
    private Limiters() {}

    public static String lane(String name) {
        return "lane " + name;
    }

    public static String resource(String name) {
        return "resource " + name;
    }
}

package io.kanban.format.time;

/** The rules of a time zone. */
interface ZoneOffsets {
    /** How many seconds its clocks are ahead of UTC at this Unix time. */
    int at(long second);
}

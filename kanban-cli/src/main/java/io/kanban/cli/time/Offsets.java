package io.kanban.cli.time;

/** The rules of a time zone. */
interface Offsets {
    /** How many seconds its clocks are ahead of UTC at this Unix time. */
    int at(long second);
}

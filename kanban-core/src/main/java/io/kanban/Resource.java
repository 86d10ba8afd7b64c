package io.kanban;

/** Something that only so many runs may use at once. */
public interface Resource {
    /** The resource's name. */
    String name();

    /** The number of slots. */
    int limit();

    /** The number of slots taken. */
    int inUse();
}

package io.kanban;

/** A named limit, such as a GPU, on how many runs may use something at once. */
public interface Resource {
    /** The resource's name. */
    String name();

    /** The number of slots. */
    int limit();

    /** The number of slots taken. */
    int inUse();
}

package io.kanban.internal.store.sqlite.files;

/**
 * A process that has one of a board's files open or locked.
 *
 * @param name the program's name; empty if it cannot be seen
 * @param stopped whether a signal or a debugger has suspended it
 */
public record FileHolder(long pid, String name, boolean stopped) {
    @Override
    public String toString() {
        String state = stopped ? name + ", stopped" : name;
        return "pid " + pid + (state.isEmpty() ? "" : " (" + state + ")");
    }
}

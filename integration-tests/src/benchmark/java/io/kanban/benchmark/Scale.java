package io.kanban.benchmark;

/** Shrinks counts and durations for a trial run. */
record Scale(double factor) {
    int of(int full) {
        return (int) Math.max(1, Math.round(full * factor));
    }

    String warning() {
        return factor == 1 ? "" : " A trial at scale " + factor + ": these figures say nothing about the targets.";
    }
}

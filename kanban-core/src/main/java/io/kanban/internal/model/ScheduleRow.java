package io.kanban.internal.model;

import org.jspecify.annotations.Nullable;

/** A row of {@code schedules}, whose script explains the columns. Nothing is parsed, so a garbled row can be read. */
public final class ScheduleRow {
    public final String name;
    public @Nullable String cron;
    public @Nullable Long everyMillis;
    public String zone = "";
    public String missed = "";
    public String overlap = "";
    public @Nullable Integer keep;
    public boolean paused;
    public long handledUntil;
    public @Nullable Long dueAt;
    public boolean behind;
    public long previousAt;
    public @Nullable Long backfillAfter;
    public @Nullable Long backfillUntil;
    public @Nullable Long trimAt;
    public long firingCount;
    public @Nullable String lastSkip;
    public @Nullable String cwd;
    public @Nullable String createdFrom;
    public String task = "";

    public ScheduleRow(String name) {
        this.name = name;
    }
}

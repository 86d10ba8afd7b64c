package io.kanban.format.file;

import io.kanban.format.field.InputErrors;

/** The kinds of file that can be imported. */
public enum FileFormat {
    JSONL,
    JSON,
    CSV,
    HERMES;

    /** The format with this name, in any case. */
    public static FileFormat parse(String name) {
        for (FileFormat format : values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        throw InputErrors.badValue("--format", name, "is not a format", "Use jsonl, json, csv or hermes.");
    }
}

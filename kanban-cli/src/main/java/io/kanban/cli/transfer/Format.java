package io.kanban.cli.transfer;

/** The kinds of file that can be imported. */
enum Format {
    JSONL,
    JSON,
    CSV,
    HERMES;

    /** The format with this name, in any case. */
    static Format parse(String name) {
        for (Format format : values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        throw Problems.badValue("--format", name, "is not a format", "Use jsonl, json, csv or hermes.");
    }
}

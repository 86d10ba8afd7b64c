package io.kanban.format.text;

import io.kanban.TaskStatus;

/** Colours text, or leaves it alone. Escape, measure and pad text before colouring it. */
public enum Style {
    PLAIN,
    COLOUR;

    public String bold(String text) {
        return paint("1", text);
    }

    public String dim(String text) {
        return paint("2", text);
    }

    public String red(String text) {
        return paint("31", text);
    }

    public String green(String text) {
        return paint("32", text);
    }

    public String yellow(String text) {
        return paint("33", text);
    }

    public String cyan(String text) {
        return paint("36", text);
    }

    /** A status's name in its colour. */
    public String status(TaskStatus status) {
        return status(status, status.toString());
    }

    /** Text in a status's colour. */
    public String status(TaskStatus status, String text) {
        return switch (status) {
            case TRIAGE, SKIPPED, CANCELLED -> dim(text);
            case TODO -> text;
            case READY -> paint("34", text);
            case RUNNING -> cyan(text);
            case REVIEW -> paint("35", text);
            case BLOCKED -> yellow(text);
            case DONE -> green(text);
            case FAILED -> red(text);
        };
    }

    private String paint(String code, String text) {
        return this == PLAIN || text.isEmpty() ? text : "\033[" + code + "m" + text + "\033[0m";
    }
}

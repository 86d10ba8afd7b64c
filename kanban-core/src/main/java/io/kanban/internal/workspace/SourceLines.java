package io.kanban.internal.workspace;

import io.kanban.internal.text.Checks;
import io.kanban.internal.text.WorkspaceChecks;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The lines of a file that a reviewer's comment is about. */
public record SourceLines(String file, int first, int last) {
    private static final Pattern FORM = Pattern.compile("(.+):([1-9]\\d{0,8})(?:-([1-9]\\d{0,8}))?");
    private static final int MOST_LINES = 100;
    private static final int LINES_AROUND = 3;
    private static final int MOST_LINE_CHARS = 300;

    public static SourceLines parse(String place) {
        Matcher parts = FORM.matcher(Checks.reference("at", place));
        if (!parts.matches()) {
            throw Checks.invalid("at '" + place + "' must be FILE:LINE or FILE:FIRST-LAST, counting lines from 1");
        }
        int first = Integer.parseInt(parts.group(2));
        int last = parts.group(3) == null ? first : Integer.parseInt(parts.group(3));
        if (last < first || last - first >= MOST_LINES) {
            throw Checks.invalid("at '" + place + "' must run forwards, over at most " + MOST_LINES + " lines");
        }
        return new SourceLines(WorkspaceChecks.innerPath("at", parts.group(1)), first, last);
    }

    /** These lines of the file's text, numbered and marked, with a few around them. */
    String quote(String text) {
        List<String> lines = List.of(text.replaceFirst("\n\\z", "").split("\r?\n", -1));
        if (last > lines.size()) {
            throw Checks.invalid("at '" + this + "': the file ends at line " + lines.size());
        }
        StringBuilder quoted = new StringBuilder();
        int end = Math.min(lines.size(), last + LINES_AROUND);
        for (int number = Math.max(1, first - LINES_AROUND); number <= end; number++) {
            quoted.append(String.format(
                    Locale.ROOT,
                    "\n%s %4d | %s",
                    number >= first && number <= last ? ">" : " ",
                    number,
                    Checks.storable(lines.get(number - 1), MOST_LINE_CHARS)));
        }
        return quoted.toString();
    }

    @Override
    public String toString() {
        return file + ":" + first + (last == first ? "" : "-" + last);
    }
}

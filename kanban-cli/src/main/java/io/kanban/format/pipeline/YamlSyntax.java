package io.kanban.format.pipeline;

import io.kanban.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Turns the YAML parser's complaints, which speak of tokens, into the mistake that was most likely made. */
final class YamlSyntax {
    static final String QUOTE =
            "Put the whole value in single quotes, or write | and put it on the next line, indented.";

    private YamlSyntax() {}

    static Position position(Position.Source source, Optional<Mark> mark) {
        return mark.map(at -> new Position(source, at.getLine() + 1, at.getColumn() + 1))
                .orElseGet(source::start);
    }

    static InvalidInputException error(Position.Source source, YamlEngineException error) {
        if (error instanceof ReaderException unprintable) {
            return controlCharacter(source, unprintable.getCodePoint());
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return source.start().error("not valid YAML: " + error.getMessage(), null);
        }
        Position at = position(source, marked.getProblemMark());
        Position opened = marked.getContextMark().isPresent() ? position(source, marked.getContextMark()) : at;
        return explain(Objects.toString(marked.getContext(), ""), marked.getProblem(), opened, at);
    }

    /** The error for a colon that looks like a key's and is none, between a line and the place of a complaint. */
    static Optional<InvalidInputException> noBreakSpace(Position at, int fromLine) {
        List<String> lines = at.source().text().lines().limit(at.line()).toList();
        for (int line = fromLine; line <= lines.size(); line++) {
            String text = lines.get(line - 1);
            int colon = text.indexOf(":\u00a0");
            if (colon >= 0) {
                return Optional.of(new Position(at.source(), line, text.codePointCount(0, colon) + 2)
                        .error(
                                "a no-break space follows this colon, as in text from a web page",
                                "Type a plain space."));
            }
        }
        return Optional.empty();
    }

    /** @param opened where the construct starts that the parser was in */
    private static InvalidInputException explain(String context, String problem, Position opened, Position at) {
        String line = at.lineText();
        boolean startsLine = line.codePoints().limit(at.column() - 1L).allMatch(Character::isWhitespace);
        if (problem.contains("(TAB)") || (startsLine && line.matches(" *\t.*"))) {
            return at.error("YAML does not allow a tab here", "Use spaces.");
        }
        if (line.startsWith("```")) {
            return at.error("this is a Markdown code fence", "Remove it, and the one that closes it.");
        }
        Optional<InvalidInputException> pasted = noBreakSpace(at, 1);
        if (pasted.isPresent()) {
            return pasted.get();
        }
        if (problem.contains("escape")) {
            return at.error(
                    "in double quotes a backslash starts an escape, and this is not one",
                    "Use single quotes, or double the backslash.");
        }
        if (context.contains("quoted scalar")) {
            return opened.error("this quote is never closed", "Close it. Inside single quotes, write ' as ''.");
        }
        if (problem.contains("mapping values are not allowed")) {
            return at.error(
                    "a colon and a space start a mapping, and none can start here",
                    line.indexOf(": ") >= 0 && line.indexOf(": ") + 1 < at.column()
                            ? QUOTE
                            : "Line this key up with its neighbours, and check that the line above has its colon.");
        }
        if (context.contains("simple key")) {
            return opened.error("this line has no colon and space after a key", "Write it like NAME: VALUE.");
        }
        if (context.contains("flow")) {
            return at.line() > opened.line()
                    ? opened.error(
                            "this bracket is not closed before line " + at.line(),
                            "Close it, and put commas between its items.")
                    : at.error(
                            "inside brackets, the characters , [ ] { } and : have a meaning",
                            "Put an item that holds one in quotes, like [\"test[a,b]\"], and commas between items.");
        }
        if (context.contains("block mapping")
                || context.contains("block collection")
                || problem.contains("<document")) {
            return startsLine
                    ? at.error(
                            "this line's indentation fits none of the lines above", "Line it up with its neighbours.")
                    : at.error("the value goes on after its closing quote or bracket", QUOTE);
        }
        if (problem.contains("cannot start any token") || context.matches(".*(alias|anchor|tag|block scalar)")) {
            return opened.error("YAML gives a meaning to the first character of this value", QUOTE);
        }
        return at.error("not valid YAML: " + problem, QUOTE);
    }

    private static Position position(Position.Source source, int index) {
        String before = source.text().substring(0, index);
        int line = (int) before.chars().filter(c -> c == '\n').count() + 1;
        return new Position(source, line, before.codePointCount(before.lastIndexOf('\n') + 1, index) + 1);
    }

    private static InvalidInputException controlCharacter(Position.Source source, int character) {
        return position(source, Math.max(0, source.text().indexOf(character)))
                .error(
                        String.format(Locale.ROOT, "YAML does not allow the character U+%04X", character),
                        "Remove it, or write it as an escape in double quotes, like \"\\e\".");
    }
}

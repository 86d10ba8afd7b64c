package io.kanban.internal.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files that are named by an id. */
public final class NumberedFiles {
    private NumberedFiles() {}

    /** The numbers of the files named NUMBER + suffix, ascending; none if the directory is missing. */
    public static List<Long> in(Path directory, String suffix) throws IOException {
        Pattern numbered = Pattern.compile("(\\d{1,18})" + Pattern.quote(suffix));
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> numbered.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> Long.parseLong(name.group(1)))
                    .sorted()
                    .toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }
}

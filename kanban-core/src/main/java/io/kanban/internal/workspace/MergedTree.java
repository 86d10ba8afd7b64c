package io.kanban.internal.workspace;

import io.kanban.internal.process.CannotStart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The merge of two commits, worked out without a checkout. It needs git 2.38.
 *
 * @param tree has conflict markers in the files that conflict
 */
record MergedTree(String tree, List<String> conflicts) {
    /** Empty if git is too old, or the commits share no history. */
    static Optional<MergedTree> of(Git git, Path repository, String one, String other)
            throws CannotStart, IOException, InterruptedException {
        List<String> entries = Git.split(
                git.ask(repository, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", one, other)
                        .out());
        return entries.isEmpty() || !entries.get(0).matches("\\p{XDigit}{40,}")
                ? Optional.empty()
                : Optional.of(new MergedTree(entries.get(0), entries.subList(1, entries.size())));
    }
}

package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.TaskStatus;
import io.kanban.it.Programs;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What the packaged command's caller, and the JVM between them, leave to a worker. */
class InheritanceIT extends DispatchTestBase {
    @Test
    void aWorkerHasTheCallersLimitOnOpenFilesAndNotTheJvms() throws IOException {
        long id = add(shell("{ ulimit -Sn; env | grep -c OPEN_FILES; } > limit; true"));
        sandbox.shell("ulimit -Sn 300; kanban dispatch --detach").ok();
        awaitStatus(id, TaskStatus.DONE);
        sandbox.kanban("stop").ok();
        assertEquals("300\n0\n", Files.readString(sandbox.dir().resolve("limit")));
    }

    @Test
    void aWorkerThatAGitHookStartedCommitsOnItsOwnBranch() {
        Programs.require("git");
        add(shell("git commit -q --no-verify --allow-empty -m worker").workspace("worktree"));
        String branches = sandbox.shell("""
                        git init -q -b mine .
                        git config user.name t
                        git config user.email t@example.org
                        printf '#!/bin/sh\\nrm "$0"\\nexec kanban dispatch --until-idle\\n' > .git/hooks/post-commit
                        chmod +x .git/hooks/post-commit
                        git --git-dir="$PWD/.git" commit -q --allow-empty -m user >&2
                        git for-each-ref --format='%(refname:short) %(subject)'
                        """).ok().text();
        assertEquals("kanban-task-1 worker\nmine user", branches);
    }
}

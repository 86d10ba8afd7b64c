package io.kanban.cli.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.internal.process.Executables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives a board a lane of stand-in agents, in a throw-away repository, and one task of it in review. */
public final class ReviewedWork {
    private ReviewedWork() {}

    /** The task, whose id is 1, has added the line "work" to the file "notes". */
    public static void arrange(Shell shell) throws IOException, InterruptedException {
        assumeTrue(Executables.tool("git").isPresent(), "git is not installed");
        Path repository = Files.createDirectory(shell.directory().resolve("repository"));
        String create = "git init -q -b main . && echo first > notes && git add . && touch .env .npmrc"
                + " && git -c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm first";
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", create)
                        .directory(repository.toFile())
                        .start()
                        .waitFor());
        shell.run(
                        "lane",
                        "set",
                        "agents",
                        "--cwd",
                        repository,
                        "--workspace",
                        "worktree",
                        "--copy",
                        ".env",
                        ".npmrc",
                        "--setup",
                        "true",
                        "--commit",
                        "--verify",
                        "test -f .npmrc",
                        "--review",
                        "--env",
                        "WORD=work",
                        "--shell",
                        "echo $WORD >> notes")
                .ok();
        shell.run("create", "Add a note", "--lane", "agents").ok();
        dispatch(shell);
    }

    public static void dispatch(Shell shell) {
        shell.run("dispatch", "--until-idle").ok();
    }
}

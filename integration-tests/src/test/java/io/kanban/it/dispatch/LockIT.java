package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.internal.process.DispatcherLock;
import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The lock tells the truth to a user whom file modes bind. Under root, the commands run as nobody. */
class LockIT extends DispatchTestBase {
    private static final int NOBODY = 65_534;

    private boolean root;
    private Path launcher = Checkout.launcher();

    @BeforeEach
    void becomeAPlainUser() {
        board.close();
        root = sandbox.program("id", "-u").ok().text().equals("0");
        if (root) {
            Programs.require("setpriv");
            // The checkout may lie where only root can read.
            sandbox.program("cp", "-R", Checkout.distribution().toString(), "product")
                    .ok();
            sandbox.shell("chown -R " + NOBODY + " ..").ok();
            launcher = sandbox.dir().resolve("product/bin/kanban");
        }
    }

    private Command kanban(String line) {
        Command command = sandbox.program(launcher.toString())
                .with(line.split(" ", -1))
                .env("KANBAN_BOARD", sandbox.board().toString());
        return root
                ? command.unset("XDG_CACHE_HOME")
                        .under("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups")
                : command;
    }

    private void chmod(String mode, String path) {
        sandbox.program("chmod", mode, path).ok();
    }

    private void assertUnusable(String reason) {
        Result status = kanban("lock status --porcelain").run().expect(7);
        assertEquals(List.of("state=UNUSABLE", "pid="), status.lines().subList(0, 2));
        assertTrue(status.lines().get(2).matches("problem=.*" + reason + ".*"), status.toString());
    }

    /** The first command on a board of release 1 makes the file, and that may be one under sudo. */
    @Test
    void aPlaceFileThatCannotBeReadStopsNoDispatcher() {
        kanban("create -- true").ok();
        chmod("000", ".kanban/board.place");
        kanban("dispatch --until-idle").ok();
        assertEquals(
                1,
                kanban("list --status done").ok().lines().stream()
                        .filter(line -> line.contains("true"))
                        .count());
    }

    @Test
    void aLockThatCannotBeTakenIsNeverFreeAndNeverWaitedFor() {
        chmod("500", ".kanban");
        assertUnusable("no permission to write");
        for (String line : List.of("dispatch --standby", "lock wait", "lock run --wait 1h -- true")) {
            kanban(line).run().expect(7);
        }
        chmod("600", ".kanban");
        assertUnusable("no permission to look");
        chmod("700", ".kanban");
        sandbox.shell("rm .kanban/dispatcher.lock; mkfifo .kanban/dispatcher.lock")
                .ok();
        assertUnusable("special file");
    }

    @Test
    void aHeldLockReadsHeldWhateverTheModesSay() {
        Background holder = kanban("lock run -- cat").start().send("holding").awaitOutput("holding");
        List<String> held = List.of("state=HELD", "pid=" + holder.pid(), "problem=");
        chmod("500", ".kanban");
        for (String mode : List.of("400", "000")) {
            chmod(mode, ".kanban/dispatcher.lock");
            assertEquals(held, kanban("lock status --porcelain").ok().lines());
        }
        holder.closeInput().finish().expect(0);
        chmod("700", ".kanban");
        assertUnusable("Permission denied");
    }

    /** Asks without pause, and says so once it has begun. */
    public static final class Asker {
        public static void main(String[] arguments) {
            DispatcherLock.status(Path.of(arguments[0]));
            System.out.println("asking");
            while (true) {
                DispatcherLock.status(Path.of(arguments[0]));
            }
        }
    }

    @Test
    void askingNeverMakesATakerFail() {
        Path lock = sandbox.board().resolve("dispatcher.lock");
        DispatcherLock.acquire(lock, "test").close();
        sandbox.java(Asker.class, lock.toString()).start().awaitOutput("asking");
        for (int i = 0; i < 2_000; i++) {
            DispatcherLock.tryAcquire(lock, "test").orElseThrow().close();
        }
    }
}

package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.it.Command;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A file system that refuses WAL's locks, and a container in which only the board can be written. */
@Tag("extended")
class RestrictedHostsIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Command withoutShmLocks(String... arguments) {
        return Faults.inject(sandbox, sandbox.kanban(arguments), Faults.newPlan(sandbox))
                .env("FAULT_NO_SHM_LOCKS", "1");
    }

    @Test
    void aNewBoardDoesWithoutWal() {
        assertTrue(withoutShmLocks("init", "--journal-mode", "wal")
                .run()
                .expect(7)
                .err()
                .contains("locks"));
        List<String> warnings = withoutShmLocks("init")
                .ok()
                .err()
                .lines()
                .filter(line -> line.contains("journal mode delete"))
                .toList();
        assertEquals(1, warnings.size());
        assertEquals("", withoutShmLocks("create", "x").ok().err());
        assertEquals("delete", sandbox.kanban("journal-mode").ok().text());
    }

    @Test
    void anExistingBoardNamesTheCauseAndARemedyThatWorks() {
        sandbox.kanban("init").ok();
        sandbox.kanban("create", "kept").ok();
        Result refused = withoutShmLocks("list").run().expect(7);
        assertTrue(
                refused.err().contains("refuses locks") && refused.err().contains("journal-mode delete"), refused::err);
        withoutShmLocks("journal-mode", "delete").ok();
        assertTrue(withoutShmLocks("list").ok().out().contains("kept"));
        withoutShmLocks("journal-mode", "wal").run().expect(7);
    }

    @Test
    void onlyTheBoardsFolderNeedsToBeWritable() {
        Programs.require("unshare");
        String unshare = "unshare --map-root-user --mount ";
        assumeTrue(sandbox.shell(unshare + "true").run().exit() == 0, "this kernel gives users no namespaces");
        sandbox.write(
                "tasks.jsonl",
                "{\"key\":\"parent\",\"title\":\"parent\"}\n"
                        + IntStream.range(0, 600)
                                .mapToObj(i -> "{\"title\":\"child\",\"after\":[\"parent\"],\"body\":\"%s\"}\n"
                                        .formatted("word ".repeat(1_000)))
                                .collect(Collectors.joining()));
        sandbox.write("container.sh", """
                set -e
                mkdir volume && mount --bind volume volume
                for folder in "$PWD" /tmp /var/tmp /usr/tmp /dev/shm; do
                  if [ -d "$folder" ]; then mount --rbind "$folder" "$folder"; mount -o remount,bind,ro "$folder"; fi
                done
                cd "$PWD"
                export KANBAN_BOARD="$PWD/volume/board" XDG_CACHE_HOME="$PWD/cache"
                kanban init
                kanban import tasks.jsonl
                kanban complete parent
                kanban search word --limit 1
                kanban gc --older-than 0 --compact
                kanban doctor
                kanban list --status ready --ids | wc -l
                """);
        List<String> lines = sandbox.shell(unshare + "sh container.sh").ok().lines();
        assertEquals("600", lines.get(lines.size() - 1).strip());
    }
}

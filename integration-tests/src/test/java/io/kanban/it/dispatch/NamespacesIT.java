package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.it.Programs;
import io.kanban.it.Result;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What only mounts and PID namespaces can show. Each command gets its own, inside a user namespace. */
class NamespacesIT extends DispatchTestBase {
    private static final String UNSHARE = "unshare --map-root-user --mount --pid --fork --mount-proc ";

    @BeforeEach
    void requireNamespaces() {
        Programs.require("unshare");
        assumeTrue(sandbox.shell(UNSHARE + "true").run().exit() == 0, "this kernel gives users no namespaces");
    }

    /** The script is process 1, so whatever it leaves running ends with it, as in a container. */
    private Result inContainer(String script) {
        sandbox.write("container.sh", "set -e\n" + script);
        return sandbox.shell(UNSHARE + "sh container.sh").ok();
    }

    @Test
    void aContainerThatRestartsInterruptsItsWorkers() {
        long id = add(shell("touch began; exec sleep 600").maxAttempts(1));
        inContainer("kanban dispatch --detach\nuntil [ -e began ]; do sleep 0.02; done");
        inContainer("kanban dispatch --until-idle --crash-grace 0 || true");
        assertEquals(List.of("interrupted"), outcomes(id));
    }

    @Test
    void gcEntersNoBindMount() {
        long id = add(shell("mkdir mounted").workspace("scratch"));
        Result gc = inContainer("""
                kanban dispatch --until-idle
                mkdir data && echo kept > data/file
                mount --bind data .kanban/workspaces/%d/mounted
                kanban gc --older-than 0
                cat data/file""".formatted(id));
        assertTrue(gc.out().contains("is a mount point") && gc.out().endsWith("kept\n"), gc.toString());
    }
}

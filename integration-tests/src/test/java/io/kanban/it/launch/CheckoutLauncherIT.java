package io.kanban.it.launch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The root {@code ./kanban}, with a stand-in for Maven whose product prints the source that it was built from. */
class CheckoutLauncherIT {
    private static final String SOURCE = "my checkout/kanban-core/src/main/Source";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @BeforeEach
    void layOutACheckout() throws IOException {
        sandbox.write("my checkout/pom.xml", "");
        sandbox.write("my checkout/kanban-core/pom.xml", "");
        sandbox.write(SOURCE, "first");
        Files.copy(Checkout.root().resolve("kanban"), sandbox.dir().resolve("my checkout/kanban"));
        Path maven = sandbox.write("tools/mvn", """
                #!/bin/sh
                echo build | tee -a ../builds
                cat
                source=$(cat kanban-core/src/main/Source)
                [ "$source" != broken ] || exit 1
                while [ -e ../hold ]; do sleep 0.02; done
                mkdir -p kanban-cli/target/kanban/bin
                cd kanban-cli/target
                printf '#!/bin/sh\\necho %s "$@" $(cat)\\n' "$source" >kanban/bin/kanban
                chmod +x kanban/bin/kanban
                touch kanban.tar.gz
                """);
        assertTrue(maven.toFile().setExecutable(true));
    }

    @Test
    void racingCommandsShareOneBuildAndKeepTheirStreams() throws IOException {
        Path hold = sandbox.write("hold", "");
        List<Background> racers = IntStream.range(0, 6)
                .mapToObj(racer -> kanban().stdin("input").start())
                .toList();
        await().atMost(Command.PATIENCE).until(() -> Files.exists(sandbox.dir().resolve("builds")));
        Files.delete(hold);

        racers.forEach(racer ->
                assertEquals("first list input\n", racer.finish().expect(0).out()));
        assertEquals(1, builds());
        assertEquals("", kanban().ok().err());
    }

    @Test
    void aSourceSavedDuringABuildIsBuiltNextTime() throws IOException {
        Path hold = sandbox.write("hold", "");
        Background building = kanban().stdin("").start().awaitOutput("build\n");
        save("second");
        Files.delete(hold);
        building.finish().expect(0);

        assertEquals("second list", kanban().ok().text());
        assertEquals(2, builds());
    }

    @Test
    void aFailedBuildDoesNotRunTheOldOne() throws IOException {
        kanban().ok();
        save("broken");

        Result failed = kanban().run().expect(7);

        assertEquals("", failed.out());
        assertTrue(failed.err().contains("could not build"), failed::toString);
    }

    /** File times tick coarsely, so this one is set from the precise clock. */
    private void save(String text) throws IOException {
        Files.setLastModifiedTime(sandbox.write(SOURCE, text), FileTime.from(Instant.now()));
    }

    private Command kanban() {
        return sandbox.program("bash", "my checkout/kanban", "list")
                .env("PATH", sandbox.dir().resolve("tools") + ":" + System.getenv("PATH"));
    }

    private int builds() throws IOException {
        return Files.readAllLines(sandbox.dir().resolve("builds")).size();
    }
}

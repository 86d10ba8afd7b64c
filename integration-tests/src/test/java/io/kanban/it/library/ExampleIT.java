package io.kanban.it.library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.it.Checkout;
import io.kanban.it.Sandbox;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExampleIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theExampleCompilesAndRunsAgainstTheDistribution() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String example = Checkout.root().resolve("examples/WordCount.java").toString();
        String output = sandbox.program(java, "-cp", Checkout.distribution() + "/lib/*", example)
                .ok()
                .text();
        assertEquals("9 words", output);
        assertEquals(
                4,
                sandbox.kanban("stats", "--json")
                        .ok()
                        .json()
                        .get("counts")
                        .get("done")
                        .number());
    }
}

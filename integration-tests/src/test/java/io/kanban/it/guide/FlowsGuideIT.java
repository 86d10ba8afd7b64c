package io.kanban.it.guide;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FlowsGuideIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void everySectionDoesWhatItSays() throws IOException {
        Result result = Guide.script(sandbox, "flows.md").ok();

        assertEquals(List.of("5 words"), lines("total.txt"));
        assertTrue(result.out().contains("is suspended until `kanban signal` sends it 'shipped'"), result::toString);
        assertEquals(List.of("Receipt R-1001, parcel 1Z999"), lines("mail.txt"));
        assertEquals(1, lines("payments.log").size());
        assertEquals(5, lines("geocoded.txt").size());
        assertEquals(List.of("open", "bill"), lines("customer-7.log"));
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(sandbox.dir().resolve(file));
    }
}

package io.kanban.format.file;

import io.kanban.format.json.TaskJson;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes what an import did, into an object that the caller has opened. */
public final class ImportJson {
    private ImportJson() {}

    public static void summary(
            JsonGenerator out, TaskImporter.Summary summary, @Nullable String batch, boolean dryRun) {
        out.writeNumberProperty("created", summary.created())
                .writeNumberProperty("existing", summary.existing())
                .writeNumberProperty("differing", summary.differing())
                .writeStringProperty("batch", batch)
                .writeBooleanProperty("dry_run", dryRun);
    }

    /** The first {@code most} rows, as the tasks that they would be. */
    public static void preview(JsonGenerator out, Iterable<ImportRow> rows, long most) {
        out.writeArrayPropertyStart("tasks");
        Iterator<ImportRow> rest = most == 0 ? Collections.emptyIterator() : rows.iterator();
        for (long written = 0; written < most && rest.hasNext(); written++) {
            TaskJson.planned(out, rest.next());
        }
        out.writeEndArray();
    }
}

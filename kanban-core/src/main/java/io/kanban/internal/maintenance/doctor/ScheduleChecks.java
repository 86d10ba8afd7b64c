package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.model.ScheduleRow;
import io.kanban.internal.store.schedules.ScheduleDao;
import io.kanban.internal.store.schedules.StoredSchedule;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Warns of the schedules that cannot fire. A board without schedules gets no finding. */
final class ScheduleChecks {
    private static final String CHECK = "schedules";
    private static final int SINCE = 2;

    private ScheduleChecks() {}

    /** @param oneHost whether the files must be here. Those of a board on a server may be on the dispatchers' hosts. */
    static void check(Handle handle, int format, boolean oneHost, DiagnosisBuilder findings) {
        List<ScheduleRow> rows =
                format < SINCE ? List.of() : handle.attach(ScheduleDao.class).all();
        List<String> faults = rows.stream()
                .flatMap(row -> fault(row, oneHost).stream())
                .limit(Invariants.EXAMPLES)
                .toList();
        faults.forEach(fault ->
                findings.add(CHECK, DiagnosisBuilder.WARNING, fault, "Mend that, or use `kanban schedule set` again."));
        if (faults.isEmpty() && !rows.isEmpty()) {
            findings.ok(CHECK, rows.size() + ", and each can fire");
        }
    }

    private static Optional<String> fault(ScheduleRow row, boolean oneHost) {
        try {
            return StoredSchedule.of(row)
                    .definition()
                    .file()
                    .filter(file -> oneHost && !Files.isReadable(file))
                    .map(file -> "schedule '" + row.name + "' cannot read its file " + file);
        } catch (StoredSchedule.Unreadable garbled) {
            return Optional.of(garbled.forUser(row.name).getMessage());
        }
    }
}

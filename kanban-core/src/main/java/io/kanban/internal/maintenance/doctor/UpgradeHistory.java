package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.store.Store;
import io.kanban.internal.store.dao.UpgradeDao;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** What the doctor says about a board's upgrades. An older format is the owner's choice, so it is no warning. */
final class UpgradeHistory {
    static final String CHECK = "upgrades";

    private static final int RECORDED_SINCE = 2;

    private UpgradeHistory() {}

    static String describe(Handle handle, int format) {
        List<String> parts = new ArrayList<>();
        if (format >= RECORDED_SINCE) {
            for (UpgradeDao.UpgradeRow row : handle.attach(UpgradeDao.class).all()) {
                parts.add("from format " + row.fromFormat() + " to " + row.toFormat() + " at "
                        + Instant.ofEpochMilli(row.upgradedAt()) + " by " + row.actor()
                        + (row.backup() == null ? "" : ", after the backup " + row.backup()));
            }
        }
        if (format < Store.FORMAT) {
            parts.add("`kanban upgrade` takes the board from format " + format + " to " + Store.FORMAT
                    + ", which earlier releases cannot use");
        }
        return parts.isEmpty() ? "none; format " + format + " is the newest" : String.join("; ", parts);
    }
}

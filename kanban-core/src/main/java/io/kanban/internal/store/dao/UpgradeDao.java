package io.kanban.internal.store.dao;

import java.util.List;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The record of a board's upgrades, from format 2 on. */
@RegisterConstructorMapper(UpgradeDao.UpgradeRow.class)
public interface UpgradeDao {
    record UpgradeRow(
            int fromFormat,
            int toFormat,
            long upgradedAt,
            String actor,
            @Nullable String backup) {}

    @SqlQuery("SELECT from_format, to_format, upgraded_at, actor, backup FROM upgrades ORDER BY to_format")
    List<UpgradeRow> all();

    @SqlUpdate("INSERT INTO upgrades (from_format, to_format, upgraded_at, actor, backup)"
            + " VALUES (:fromFormat, :toFormat, :upgradedAt, :actor, :backup)")
    void insert(@BindMethods UpgradeRow row);
}

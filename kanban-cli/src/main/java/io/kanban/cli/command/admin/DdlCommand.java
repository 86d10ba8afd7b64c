package io.kanban.cli.command.admin;

import io.kanban.Kanban;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.internal.outbox.OutboxTable;
import io.kanban.internal.text.Checks;
import java.util.Map;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "The script is for a migration tool such as Flyway, and must run in one transaction. It needs no"
                + " board and no server.",
        footer = {"kanban ddl > src/main/resources/db/migration/V2__kanban.sql", "kanban ddl --outbox mysql"})
public final class DdlCommand extends Subcommand {
    /** Each database's name for itself. */
    private static final Map<String, String> PRODUCTS = Map.of(
            "postgresql", "PostgreSQL",
            "sqlite", "SQLite",
            "mysql", "MySQL",
            "mariadb", "MariaDB",
            "sqlserver", "Microsoft SQL Server",
            "oracle", "Oracle",
            "h2", "H2");

    @Option(names = "--schema", paramLabel = "NAME", description = "The board's schema. Default: kanban.")
    private @Nullable String schema;

    @Option(
            names = "--outbox",
            paramLabel = "DATABASE",
            description =
                    "Print the outbox table instead, for postgresql, sqlite, mysql, mariadb, sqlserver, oracle or h2.")
    private @Nullable String outbox;

    @Override
    public int run(CommandContext call) {
        String sql = outbox == null ? Kanban.ddl(schema == null ? "kanban" : schema) : outboxDdl(outbox);
        if (call.json()) {
            call.out().json(out -> {
                out.writeStartObject();
                out.writeStringProperty("sql", sql);
                out.writeEndObject();
            });
        } else {
            call.out().line(sql.stripTrailing());
        }
        return ExitCode.OK;
    }

    private String outboxDdl(String database) {
        String product = PRODUCTS.get(database);
        if (product == null) {
            throw Checks.invalid("--outbox takes one of " + String.join(", ", new TreeSet<>(PRODUCTS.keySet())));
        } else if (schema != null) {
            throw Checks.invalid("--schema is for a board; the outbox goes beside your own tables");
        }
        return OutboxTable.ddl(product) + ";";
    }
}

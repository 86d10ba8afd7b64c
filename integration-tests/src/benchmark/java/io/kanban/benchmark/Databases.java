package io.kanban.benchmark;

import com.zaxxer.hikari.HikariDataSource;
import java.net.URI;
import javax.sql.DataSource;
import org.sqlite.SQLiteDataSource;

/** The peers' connections, as durable as kanban's. */
final class Databases {
    private Databases() {}

    static SQLiteDataSource sqlite(String file) {
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file);
        source.setJournalMode("WAL");
        source.setSynchronous("FULL");
        source.setBusyTimeout(30_000);
        return source;
    }

    /** One connection: threads then queue for the pool, and never sleep in SQLite's busy handler. */
    static DataSource sqlitePool(String file) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(sqlite(file));
        pool.setMaximumPoolSize(1);
        return pool;
    }

    static DataSource postgresPool(String url) {
        URI uri = URI.create(url);
        String[] credentials = uri.getUserInfo().split(":", 2);
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:postgresql://" + uri.getHost() + ":" + uri.getPort() + uri.getPath());
        pool.setUsername(credentials[0]);
        pool.setPassword(credentials.length > 1 ? credentials[1] : null);
        return pool;
    }
}

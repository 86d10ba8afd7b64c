/**
 * The board and its workers. The module is open because Jdbi implements its SQL interfaces by reflection, and because the
 * dispatcher and the Spring starter use its internals. Other programs can compile only against the two exported packages.
 */
@SuppressWarnings("requires-automatic") // The PostgreSQL driver has a module name, but no descriptor.
open module io.kanban {
    requires transitive java.sql;
    requires transitive org.jspecify;
    requires java.net.http;
    requires org.jdbi.v3.core;
    requires org.jdbi.v3.sqlobject;
    requires org.slf4j;
    requires org.xerial.sqlitejdbc;
    requires static com.zaxxer.hikari;
    requires static org.postgresql.jdbc;

    exports io.kanban;
    exports io.kanban.worker;
}

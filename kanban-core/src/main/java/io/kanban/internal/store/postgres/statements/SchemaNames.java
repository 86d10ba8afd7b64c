package io.kanban.internal.store.postgres.statements;

/** Spells the names of a board's tables and sequences for SQL. */
public record SchemaNames(String quotedSchema) {
    public String table(String name) {
        return quotedSchema + "." + name;
    }

    /** A constant for the object's id. The server looks it up once for each plan, and a parameter at every use. */
    public String id(String name) {
        return "E'" + table(name).replace("\\", "\\\\").replace("'", "''") + "'::regclass";
    }
}

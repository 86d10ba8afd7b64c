/** Reads the settings of a PostgreSQL connection as psql does, and passes them to the driver. */
@NullMarked
package io.kanban.internal.store.postgres.settings;

import org.jspecify.annotations.NullMarked;

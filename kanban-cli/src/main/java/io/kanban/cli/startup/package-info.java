/** The per-user cache that makes a JVM start quickly: a class-data archive, and SQLite's native library. */
@NullMarked
package io.kanban.cli.startup;

import org.jspecify.annotations.NullMarked;

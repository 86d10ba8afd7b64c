/** A long-lived worker inside your own JVM. Start at {@link io.kanban.worker.Worker}. */
@NullMarked
package io.kanban.worker;

import org.jspecify.annotations.NullMarked;

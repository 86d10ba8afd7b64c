/** The threads behind {@code io.kanban.worker.Worker}. Start at {@link io.kanban.internal.worker.WorkerThreads}. */
@NullMarked
package io.kanban.internal.worker;

import org.jspecify.annotations.NullMarked;

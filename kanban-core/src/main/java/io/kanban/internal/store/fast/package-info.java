/**
 * The statements that creating, claiming and completing a task can run. They use the positional {@code Sql}, because
 * bulk writes and a command's cold start would pay for SqlObject. Any other statement belongs in a DAO.
 */
@NullMarked
package io.kanban.internal.store.fast;

import org.jspecify.annotations.NullMarked;

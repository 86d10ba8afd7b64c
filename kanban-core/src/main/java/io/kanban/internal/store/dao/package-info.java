/**
 * The statements off the create, claim and complete path: SqlObject DAOs, and fluent Jdbi where the SQL is put together
 * at run time. Parameters and columns go by name. {@code Transaction.dao} attaches a DAO.
 */
@NullMarked
package io.kanban.internal.store.dao;

import org.jspecify.annotations.NullMarked;

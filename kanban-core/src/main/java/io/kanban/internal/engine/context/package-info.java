/** What every use case works with: its transaction, the changes that it gathers, and the views that it returns. */
@NullMarked
package io.kanban.internal.engine.context;

import org.jspecify.annotations.NullMarked;

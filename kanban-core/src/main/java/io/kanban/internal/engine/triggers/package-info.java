/** The ticker, which does the work that becomes due without anybody asking for it. */
@NullMarked
package io.kanban.internal.engine.triggers;

import org.jspecify.annotations.NullMarked;

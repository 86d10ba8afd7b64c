/** Time, threads and files, as the other packages need them. */
@NullMarked
package io.kanban.dispatch.internal.support;

import org.jspecify.annotations.NullMarked;

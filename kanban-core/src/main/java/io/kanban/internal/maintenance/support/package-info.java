/** The files and connections that several kinds of maintenance use. */
@NullMarked
package io.kanban.internal.maintenance.support;

import org.jspecify.annotations.NullMarked;

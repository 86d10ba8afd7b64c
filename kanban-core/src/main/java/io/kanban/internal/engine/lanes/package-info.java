/** The settings of lanes and resources. */
@NullMarked
package io.kanban.internal.engine.lanes;

import org.jspecify.annotations.NullMarked;

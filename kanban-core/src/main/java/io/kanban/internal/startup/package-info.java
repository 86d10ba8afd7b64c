/** What a short-lived process can do early, to open a board sooner. */
@NullMarked
package io.kanban.internal.startup;

import org.jspecify.annotations.NullMarked;

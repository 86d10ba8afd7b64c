/** File operations that every module needs and the JDK lacks. */
@NullMarked
package io.kanban.internal.files;

import org.jspecify.annotations.NullMarked;

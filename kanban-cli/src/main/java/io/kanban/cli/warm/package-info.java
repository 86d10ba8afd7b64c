/** The warm path: a dispatcher runs short commands for the launcher, which then needs no JVM. */
@NullMarked
package io.kanban.cli.warm;

import org.jspecify.annotations.NullMarked;

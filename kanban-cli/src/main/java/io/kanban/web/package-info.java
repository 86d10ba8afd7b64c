/** {@code kanban serve}: the web board and the HTTP API. */
@NullMarked
package io.kanban.web;

import org.jspecify.annotations.NullMarked;

/** Checking, parsing and printing of users' values, shared by every module. */
@NullMarked
package io.kanban.internal.text;

import org.jspecify.annotations.NullMarked;

/** Opens runs for claimers, and records what they report. */
@NullMarked
package io.kanban.internal.engine.claims;

import org.jspecify.annotations.NullMarked;

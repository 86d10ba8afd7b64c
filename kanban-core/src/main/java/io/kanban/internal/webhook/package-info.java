/** The sending side of Standard Webhooks. It knows nothing of boards. */
@NullMarked
package io.kanban.internal.webhook;

import org.jspecify.annotations.NullMarked;

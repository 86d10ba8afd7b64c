package io.kanban.internal.webhook;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How one post went.
 *
 * @param error null for a success. It holds nothing that the receiver wrote, which could repeat the URL's path.
 * @param gone whether the receiver said that it wants no more posts
 * @param retryAfter how long the receiver asked to be left alone; zero if it did not
 */
public record WebhookAnswer(@Nullable String error, boolean gone, boolean timedOut, Duration retryAfter) {
    static final WebhookAnswer SUCCESS = new WebhookAnswer(null, false, false, Duration.ZERO);

    public static WebhookAnswer failure(String error) {
        return new WebhookAnswer(error, false, false, Duration.ZERO);
    }
}

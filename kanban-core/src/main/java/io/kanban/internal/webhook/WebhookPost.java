package io.kanban.internal.webhook;

import io.kanban.internal.text.Durations;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One post of a payload, under way in the background. */
public final class WebhookPost {
    private static final int GONE = 410;
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);

    /** It follows no redirect. HTTP/1.1 spares plain receivers the headers that offer an upgrade. */
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final WebhookUrl url;
    private final Duration timeout;
    private final CompletableFuture<?> exchange;
    private final CompletableFuture<WebhookAnswer> answer;

    /** Once the status has arrived it decides, even if the rest of the response never does. */
    private volatile HttpResponse.@Nullable ResponseInfo response;

    public WebhookPost(WebhookUrl url, @Nullable WebhookSecret secret, String id, String payload, Duration timeout) {
        this.url = url;
        this.timeout = timeout;
        // The receiver compares this with its own clock, so it is never the board's time, which a test may have set.
        long timestamp = Instant.now().getEpochSecond();
        HttpRequest.Builder request = HttpRequest.newBuilder(url.uri())
                .header("Content-Type", "application/json")
                .header("User-Agent", "kanban")
                .header("webhook-id", id)
                .header("webhook-timestamp", Long.toString(timestamp))
                .POST(HttpRequest.BodyPublishers.ofString(payload));
        if (secret != null) {
            request.header("webhook-signature", secret.sign(id, timestamp, payload));
        }
        exchange = CLIENT.sendAsync(request.build(), head -> {
            response = head;
            return HttpResponse.BodySubscribers.discarding();
        });
        // The client's own timeout would not cover a body that never ends.
        answer = exchange.copy()
                .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .handle((whole, failure) -> judge(failure));
    }

    /** Completes within the timeout, and never with an exception. */
    public CompletableFuture<WebhookAnswer> answer() {
        return answer;
    }

    /** Closes the connection, unless the exchange is over. */
    public void abort() {
        exchange.cancel(true);
    }

    private WebhookAnswer judge(@Nullable Throwable failure) {
        abort();
        HttpResponse.ResponseInfo head = response;
        if (head == null) {
            return failure instanceof TimeoutException
                    ? new WebhookAnswer(
                            url + " did not answer within " + Durations.format(timeout), false, true, Duration.ZERO)
                    : WebhookAnswer.failure(describe(failure));
        }
        int status = head.statusCode();
        if (status / 100 == 2) {
            return WebhookAnswer.SUCCESS;
        }
        return new WebhookAnswer(
                url + " answered " + status + (status / 100 == 3 ? ", and a redirect is not followed" : ""),
                status == GONE,
                false,
                head.headers()
                        .firstValue("Retry-After")
                        .map(WebhookPost::retryAfter)
                        .orElse(Duration.ZERO));
    }

    /** Most of the client's messages are left out, because they can quote the request or the response. */
    private String describe(@Nullable Throwable failure) {
        String description = url + " closed the connection, or did not answer in HTTP";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return "TLS with " + url + " failed: " + cause.getMessage();
            } else if (cause instanceof UnresolvedAddressException) {
                return "cannot find the host of " + url;
            } else if (cause instanceof ConnectException) {
                description = "cannot connect to " + url;
            }
        }
        return description;
    }

    /** The header is a number of seconds or a date. Anything else is ignored. */
    private static Duration retryAfter(String header) {
        Duration asked;
        try {
            asked = header.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(),
                            ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
        } catch (DateTimeParseException malformed) {
            return Duration.ZERO;
        }
        return asked.isNegative()
                ? Duration.ZERO
                : asked.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : asked;
    }
}

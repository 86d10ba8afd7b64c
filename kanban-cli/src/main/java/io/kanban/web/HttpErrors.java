package io.kanban.web;

import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.MethodNotAllowedResponse;
import io.javalin.http.NotFoundResponse;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.format.json.Json;
import java.io.InterruptedIOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a route threw into a status and the JSON error that the commands print. */
final class HttpErrors {
    private static final Logger LOG = LoggerFactory.getLogger(HttpErrors.class);

    private HttpErrors() {}

    static void answer(Exception thrown, Context http) {
        Exception error = thrown instanceof HttpResponseException routing ? unrouted(routing, http) : thrown;
        if (Stream.<Throwable>iterate(error, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof EofException
                        || (cause instanceof InterruptedIOException
                                && http.res().isCommitted()))) {
            LOG.debug("the client of {} {} went away, or the server is stopping", http.method(), http.path());
            return;
        }
        Failure failure = Failure.of(error);
        int status = error instanceof HttpError refusal ? refusal.status() : statusOf(failure.exit());
        if (status == 500) {
            LOG.error("{} {} failed", http.method(), http.path(), error);
        }
        if (http.res().isCommitted()) {
            cutOff(http, error);
            return;
        }
        http.res().resetBuffer();
        http.status(status);
        if (status == 503) {
            http.header("Retry-After", "1");
        }
        if (status == 401 && String.valueOf(http.header("Accept")).contains("text/html")) {
            Assets.lockedPage(http);
        } else {
            http.contentType(Exchange.JSON)
                    .result(Json.text(out -> Json.error(out, failure.code(), failure.message(), failure.hint()))
                            + "\n");
        }
    }

    /** For a request that Jetty refuses before any route sees it. */
    static boolean answerUnparsed(Request request, Response response, Callback done) {
        String message = "the request cannot be read: " + request.getAttribute(ErrorHandler.ERROR_MESSAGE);
        response.getHeaders().put("Content-Type", Exchange.JSON);
        Content.Sink.write(
                response, true, Json.text(out -> Json.error(out, "bad_request", message, null)) + "\n", done);
        return true;
    }

    /** Breaks the connection, so that an answer that was cut short does not look complete. */
    private static void cutOff(Context http, Exception error) {
        ServletContextRequest.getServletContextRequest(http.req())
                .getServletChannel()
                .abort(error);
    }

    private static HttpError unrouted(HttpResponseException routing, Context http) {
        String request = http.method() + " " + http.path();
        String hint = "GET /api/v1/openapi.json lists the routes.";
        if (routing instanceof MethodNotAllowedResponse) {
            routing.getDetails().values().forEach(methods -> http.header("Allow", methods));
            return new HttpError(405, "wrong_method", request + " is not a route, though its path is", hint);
        }
        return routing instanceof NotFoundResponse
                ? new HttpError(404, "no_route", request + " is not a route", hint)
                : new HttpError(routing.getStatus(), "bad_request", String.valueOf(routing.getMessage()), null);
    }

    private static int statusOf(int exit) {
        return switch (exit) {
            case ExitCode.USAGE -> 400;
            case ExitCode.NOT_FOUND -> 404;
            case ExitCode.CONFLICT -> 409;
            case ExitCode.TRY_LATER -> 503;
            default -> 500;
        };
    }
}

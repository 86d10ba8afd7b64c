package io.kanban.web;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;

/**
 * Reads a small request body without blocking, before the request is given a thread. So clients that stall while
 * sending one use no threads, and a worker's report never queues behind uploads.
 */
final class SmallBodies extends Handler.Wrapper {
    /** The request's attribute that holds the {@link Arrival}. */
    static final String ATTRIBUTE = SmallBodies.class.getName();

    private static final int MOST_BYTES = 64 << 10;

    /** A body that has arrived, or has failed to. */
    record Arrival(CompletableFuture<byte[]> bytes) {}

    @Override
    public boolean handle(Request request, Response response, Callback done) throws Exception {
        long length = request.getLength();
        if (length <= 0 || length > MOST_BYTES) {
            return super.handle(request, response, done);
        }
        Promise.Completable<ByteBuffer> body = new Promise.Completable<>();
        Content.Source.asByteBuffer(request, body);
        CompletableFuture<byte[]> bytes = body.thenApply(BufferUtil::toArray);
        request.setAttribute(ATTRIBUTE, new Arrival(bytes));
        if (bytes.isDone()) {
            return super.handle(request, response, done);
        }
        var unused =
                bytes.whenCompleteAsync((content, failure) -> resume(request, response, done), request.getContext());
        return true;
    }

    private void resume(Request request, Response response, Callback done) {
        try {
            if (!super.handle(request, response, done)) {
                Response.writeError(request, response, done, 404);
            }
        } catch (Exception failure) {
            Response.writeError(request, response, done, failure);
        }
    }
}

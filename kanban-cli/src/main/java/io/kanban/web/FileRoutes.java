package io.kanban.web;

import static io.kanban.web.Route.TASK;

import io.kanban.DiffOptions;
import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.format.json.ReviewJson;
import io.kanban.format.json.TaskJson;
import io.kanban.format.summary.ContextDocument;
import io.kanban.internal.spi.RunOrigin;
import io.kanban.internal.text.StoredLog;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The routes for attachments, logs, diffs and a task's context. Their content comes from users, so it is never sent as a type
 * that a browser would render.
 */
final class FileRoutes {
    private static final String ATTACHMENT = TASK + "/attachments/{name}";
    private static final int ATTACHMENT_LIMIT_MIB = 25;
    private static final String OFFSET_HEADER = "Kanban-Log-Offset";
    private static final String TEXT = "text/plain; charset=utf-8";

    private FileRoutes() {}

    static List<Route> all(OpenTransfers transfers) {
        return List.of(
                Route.of("PUT", ATTACHMENT, FileRoutes::attach),
                Route.get(ATTACHMENT, transfers.counted(FileRoutes::download)),
                Route.get(TASK + "/log", transfers.counted(FileRoutes::log), "attempt", "offset", "tail_bytes"),
                Route.get(TASK + "/diff", transfers.counted(FileRoutes::diff), "stat", "since_review", "commit"),
                Route.get(
                        TASK + "/revision",
                        call -> call.reply(call.board().reviews().revision(call.id()), ReviewJson::revision)),
                Route.get(TASK + "/context", FileRoutes::context, "max_bytes"));
    }

    private static void attach(Exchange call) throws IOException {
        byte[] content = call.bytes("an attachment", ATTACHMENT_LIMIT_MIB);
        call.reply(call.tasks().attach(call.id(), call.http().pathParam("name"), content), TaskJson::attachment);
    }

    private static void download(Exchange call) throws IOException {
        String name = call.http().pathParam("name");
        byte[] content = call.tasks().attachmentContent(call.id(), name);
        String encoded = URLEncoder.encode(name, StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A");
        String plain = name.replaceAll("[^\\w. -]", "_");
        call.http()
                .header("Content-Disposition", "attachment; filename=\"" + plain + "\"; filename*=UTF-8''" + encoded);
        call.http().res().setContentLength(content.length);
        call.open("application/octet-stream").write(content);
    }

    private static void diff(Exchange call) throws IOException {
        DiffOptions options = DiffOptions.defaults()
                .stat(call.query().flag("stat"))
                .sinceReview(call.query().flag("since_review"))
                .commit(call.query().text("commit"));
        call.board().reviews().diff(call.id(), options, call.open(TEXT));
    }

    private static void context(Exchange call) throws IOException {
        long most = call.query().number("max_bytes", 1, Integer.MAX_VALUE).orElse(ContextDocument.DEFAULT_BYTES);
        String json = ContextDocument.of(call.board(), call.id(), (int) most).json();
        call.sendJson(body -> body.write(json.getBytes(StandardCharsets.UTF_8)));
    }

    private static void log(Exchange call) throws IOException {
        Run run = chosenRun(call);
        RunLog log = call.tasks().log(run);
        try (SeekableByteChannel file = log.open().orElse(null)) {
            if (file != null) {
                sendFile(call, file);
                return;
            }
        }
        boolean handled = RunOrigin.byLibraryWorker(run);
        Optional<String> stored = log.storedTail();
        if (stored.isEmpty() && !(handled && run.holding())) {
            String why = log.isOnAnotherHost()
                    ? "it is on " + run.host() + ", and its end shows here once the attempt is over"
                    : handled ? "its handler logged nothing" : "a claim by hand gets none, and gc removes old ones";
            throw new NotFoundException("no_log", "attempt " + run.number() + " has no log here: " + why, null);
        }
        sendStored(call, StoredLog.decode(stored.orElse("")));
    }

    /** Offsets count what a job has logged in all, so they stay valid while the board drops the start of its log. */
    private static void sendStored(Exchange call, StoredLog log) throws IOException {
        byte[] added = log.after(call.query().count("offset").orElse(0));
        int length =
                (int) Math.min(added.length, call.query().count("tail_bytes").orElse(added.length));
        call.http().header(OFFSET_HEADER, Long.toString(log.end()));
        call.open(TEXT).write(added, added.length - length, length);
    }

    private static Run chosenRun(Exchange call) {
        long id = call.task().id();
        OptionalLong number = call.query().number("attempt", 1, Integer.MAX_VALUE);
        String missing = number.isEmpty() ? "has not run yet" : "has no attempt " + number.getAsLong();
        return call.tasks().runs(id).stream()
                .filter(run -> number.isEmpty() || run.number() == number.getAsLong())
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new NotFoundException("no_attempt", "task " + id + " " + missing, null));
    }

    /** Sends no more than the file held at the start, since the offset in the header is already on its way. */
    private static void sendFile(Exchange call, SeekableByteChannel file) throws IOException {
        long size = file.size();
        long at = startOf(call, size);
        file.position(at);
        OutputStream out = call.open(TEXT);
        ByteBuffer block = ByteBuffer.allocate(32_768);
        while (at < size && file.read(block.clear().limit((int) Math.min(block.capacity(), size - at))) > 0) {
            out.write(block.array(), 0, block.position());
            at += block.position();
        }
    }

    /** Where the answer starts. An offset past the end means that the log was cut to its cap, so it starts over. */
    private static long startOf(Exchange call, long size) {
        long offset = call.query().count("offset").orElse(0);
        long tail = call.query().count("tail_bytes").orElse(size);
        call.http().header(OFFSET_HEADER, Long.toString(size));
        return Math.max(offset > size ? 0 : offset, size - tail);
    }
}

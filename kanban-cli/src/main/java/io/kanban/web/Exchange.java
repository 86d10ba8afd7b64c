package io.kanban.web;

import io.javalin.http.Context;
import io.kanban.Board;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.format.backlog.ColumnMap;
import io.kanban.format.field.JsonValues;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.field.TaskFields;
import io.kanban.format.field.Values;
import io.kanban.format.file.FileFormat;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.json.Json;
import io.kanban.format.time.Zone;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** One HTTP request as a route sees it: the board, the request's parameters and body, and the ways to reply. */
final class Exchange {
    static final String JSON = "application/json";
    private static final int JSON_LIMIT_MIB = 8;

    private final Context http;
    private final Route route;
    private final Board board;
    private final Path directory;
    private final Zone zone;
    private final OpenTransfers transfers;
    private final QueryParameters query;

    Exchange(Context http, Route route, Board board, Path directory, Zone zone, OpenTransfers transfers) {
        String actor = http.header("Kanban-Actor");
        this.http = http;
        this.route = route;
        this.board = actor == null ? board : board.actingAs(Checks.name("Kanban-Actor", utf8(actor)));
        this.directory = directory;
        this.zone = zone;
        this.transfers = transfers;
        this.query = new QueryParameters(http.queryString());
        if (route.path().startsWith(Route.API)) {
            query.allowOnly(route.parameters());
        }
    }

    /** Jetty reads a header as Latin-1. Clients send a name in that or in UTF-8. */
    private static String utf8(String header) {
        String decoded = new String(header.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
        return decoded.indexOf('\uFFFD') < 0 ? decoded : header;
    }

    Context http() {
        return http;
    }

    Board board() {
        return board;
    }

    /** The board for a change to the path's task. It refuses the change if the body's {@code if_version} is stale. */
    Board boardAsSeen(RequestArguments body) {
        return body.whole("if_version", 0, Long.MAX_VALUE)
                .map(version -> board.ifVersion(id(), version))
                .orElse(board);
    }

    Tasks tasks() {
        return board.tasks();
    }

    QueryParameters query() {
        return query;
    }

    /** The id of the task that the path names. */
    long id() {
        return id("id");
    }

    long id(String pathParameter) {
        String given = http.pathParam(pathParameter);
        return Checks.isId(given) ? Checks.id(given) : tasks().get(given).id();
    }

    Task task() {
        return tasks().get(http.pathParam("id"));
    }

    Zone zone() {
        return zone;
    }

    TaskFields taskFields() {
        return new TaskFields(directory, BoardInternals.of(board).now(), zone);
    }

    /** How to read a file of tasks that the request brings. */
    ImportOptions importOptions() {
        String format = query.text("format");
        String batch = query.text("batch");
        // Unlike the command's --env, a name alone is refused: it would hand the server's variables to the caller.
        Map<String, String> variables = new LinkedHashMap<>();
        Values.variables("env", query.all("env"))
                .forEach((name, value) -> variables.put(Checks.envName(name), String.valueOf(value)));
        return new ImportOptions(
                        format == null ? null : FileFormat.parse(format),
                        ImportOptions.charset("encoding", query.text("encoding")),
                        batch == null ? null : Checks.name("batch", batch),
                        directory,
                        Path.of(System.getenv().getOrDefault("TMPDIR", "/tmp")),
                        zone)
                .withVariables(variables)
                .withColumns(ColumnMap.parse(query.all("map")))
                .withBoard(() -> Optional.of(board));
    }

    /** The JSON object in the body, which may hold only the route's fields. */
    RequestArguments body() throws IOException {
        RequestArguments body = RequestArguments.strict("the body", json());
        Route.refuseUnknown("field", body.all().keySet(), route.fields());
        return body;
    }

    /** The body as plain JSON values. No body is an empty object. */
    @Nullable
    Object json() throws IOException {
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes("a JSON body", JSON_LIMIT_MIB)))
                    .toString();
            return text.isBlank() ? Map.of() : JsonValues.parse("the body", text.replaceFirst("^\\uFEFF", ""));
        } catch (CharacterCodingException notText) {
            throw Checks.invalid("the body is not UTF-8");
        }
    }

    /** The body. No more than the limit is ever read, whatever length the request declares. */
    byte[] bytes(String what, int limitMib) throws IOException {
        int limit = limitMib << 20;
        if (http.req().getContentLengthLong() <= limit) {
            byte[] bytes = read(limit + 1);
            if (bytes.length <= limit) {
                return bytes;
            }
        }
        throw new HttpError(413, "too_large", what + " may be at most " + limitMib + " MiB", null);
    }

    private byte[] read(int most) throws IOException {
        try {
            if (http.req().getAttribute(SmallBodies.ATTRIBUTE) instanceof SmallBodies.Arrival small) {
                return small.bytes().join();
            }
            boolean hasBody = http.req().getContentLengthLong() > 0 || http.header("Transfer-Encoding") != null;
            return hasBody ? transfers.during(() -> http.req().getInputStream().readNBytes(most)) : new byte[0];
        } catch (IOException | CompletionException broken) {
            if (broken.getCause() instanceof TimeoutException) {
                throw new HttpError(408, "body_stalled", "the rest of the body did not arrive", null);
            }
            throw broken;
        }
    }

    void reply(Consumer<JsonGenerator> value) throws IOException {
        sendJson(body -> {
            try (JsonGenerator out = Json.generator(body)) {
                value.accept(out);
            }
            body.write('\n');
        });
    }

    /** The answer to a change is never refused, since the change has been made. */
    void sendJson(CountedAnswer.Content content) throws IOException {
        if (route.method().equals("GET")) {
            CountedAnswer.send(content, open(JSON), transfers);
        } else {
            content.writeTo(open(JSON));
        }
    }

    <T> void reply(T value, BiConsumer<JsonGenerator, T> shape) throws IOException {
        reply(out -> shape.accept(out, value));
    }

    <T> void replyAll(List<? extends T> values, BiConsumer<JsonGenerator, T> shape) throws IOException {
        reply(out -> {
            out.writeStartArray();
            values.forEach(value -> shape.accept(out, value));
            out.writeEndArray();
        });
    }

    /** Replies with up to {@code limit} of the values. If there are more, a Link header names the next page. */
    <T> void replyPage(
            Stream<T> values, long limit, String cursor, Function<T, Long> id, BiConsumer<JsonGenerator, T> shape)
            throws IOException {
        List<T> page = values.limit(limit + 1).collect(Collectors.toCollection(ArrayList::new));
        if (page.size() > limit) {
            page.remove(page.size() - 1);
            String next = query.with(cursor, id.apply(page.get(page.size() - 1)));
            http.header("Link", "<" + http.path() + "?" + next + ">; rel=\"next\"");
        }
        replyAll(page, shape);
    }

    OutputStream open(String contentType) throws IOException {
        return http.contentType(contentType).res().getOutputStream();
    }

    /**
     * Whether the client has hung up. Jetty does not watch a connection while a request is being handled, so this looks
     * for the end of its input. Call it only after the body was read.
     */
    boolean clientLeft() {
        EndPoint socket = ServletContextRequest.getServletContextRequest(http.req())
                .getConnectionMetaData()
                .getConnection()
                .getEndPoint();
        try {
            int read = socket.fill(BufferUtil.allocate(1));
            if (read > 0) {
                // That byte began a pipelined request, which the client repeats once the connection is closed.
                http.header("Connection", "close");
            }
            return read < 0;
        } catch (IOException reset) {
            return true;
        }
    }
}

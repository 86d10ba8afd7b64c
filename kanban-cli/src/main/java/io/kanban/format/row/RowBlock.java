package io.kanban.format.row;

import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.spi.ImportRow;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Checked rows as bytes, which only the process that wrote them reads back, and does not check again. Of a row's history
 * it keeps the comments, which are all that a text file can hold.
 */
@SuppressWarnings("EnumOrdinal") // The bytes never outlive the process.
public final class RowBlock {
    private static final int NONE = -1;

    private ByteBuffer bytes;

    private RowBlock(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    /** A block to {@link #add} to. */
    public static RowBlock empty() {
        return new RowBlock(ByteBuffer.allocate(0));
    }

    /** A block to {@link #read}, from the {@link #bytes} of another. */
    public static RowBlock of(ByteBuffer bytes) {
        return new RowBlock(bytes);
    }

    public int length() {
        return bytes.position();
    }

    public ByteBuffer bytes() {
        return ByteBuffer.wrap(bytes.array(), 0, length());
    }

    public boolean hasUnread() {
        return bytes.hasRemaining();
    }

    public void add(ImportRow row) {
        putText(row.place());
        Long fileId = row.fileId();
        if (putFlag(fileId != null)) {
            putNumber(Objects.requireNonNull(fileId));
        }
        putDefinition(Definition.of(row.task()));
        ImportRow.Past past = row.past();
        if (putFlag(past != null)) {
            putPast(Objects.requireNonNull(past));
        }
        putFlag(row.keyIsStored());
    }

    public ImportRow read() {
        return new ImportRow(
                text(), flag() ? bytes.getLong() : null, definition().toNewTask(), flag() ? past() : null, flag());
    }

    private void putDefinition(Definition task) {
        for (DefinitionField field : DefinitionField.ALL) {
            if (!field.hasDefaultIn(task)) {
                putCount(field.ordinal());
                putValue(field.kind(), Objects.requireNonNull(field.get(task)));
            }
        }
        putCount(NONE);
        putText(task.createdFrom);
        putFlag(task.triage);
        putFlag(task.workspaceNamed);
        putFlag(task.priorityNamed);
        putCount(task.parents.size());
        task.parents.forEach((parent, mustSucceed) -> {
            putText(parent);
            putFlag(mustSucceed);
        });
    }

    private Definition definition() {
        Definition task = new Definition();
        for (int ordinal = bytes.getInt(); ordinal != NONE; ordinal = bytes.getInt()) {
            DefinitionField field = DefinitionField.ALL.get(ordinal);
            field.put(task, value(field.kind()));
        }
        task.createdFrom = nullableText();
        task.triage = flag();
        task.workspaceNamed = flag();
        task.priorityNamed = flag();
        for (int left = bytes.getInt(); left > 0; left--) {
            task.parents.put(text(), flag());
        }
        return task;
    }

    private void putValue(DefinitionField.Kind kind, Object value) {
        switch (kind) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH -> putText((String) value);
            case WHOLE -> putCount((Integer) value);
            case FLAG -> putFlag((Boolean) value);
            case DURATION, TIME -> putNumber((Long) value);
            case NAMES, ARGV -> {
                putCount(((List<?>) value).size());
                ((List<?>) value).forEach(item -> putText((String) item));
            }
            case VARIABLES -> {
                putCount(((Map<?, ?>) value).size());
                ((Map<?, ?>) value).forEach((name, text) -> {
                    putText((String) name);
                    putText((String) text);
                });
            }
        }
    }

    private Object value(DefinitionField.Kind kind) {
        return switch (kind) {
            case TEXT, NAME, FREE_TEXT, TEXT_OR_JSON, PATH -> text();
            case WHOLE -> bytes.getInt();
            case FLAG -> flag();
            case DURATION, TIME -> bytes.getLong();
            case NAMES, ARGV -> {
                String[] items = new String[bytes.getInt()];
                for (int i = 0; i < items.length; i++) {
                    items[i] = text();
                }
                yield List.of(items);
            }
            case VARIABLES -> {
                Map<String, String> variables = new LinkedHashMap<>();
                for (int left = bytes.getInt(); left > 0; left--) {
                    variables.put(text(), text());
                }
                yield Collections.unmodifiableMap(variables);
            }
        };
    }

    private void putPast(ImportRow.Past past) {
        putCount(past.status().ordinal());
        putText(past.result());
        putCount(past.attempts());
        putText(past.lastError());
        putFlag(past.archived());
        putTime(past.createdAt());
        putTime(past.updatedAt());
        putTime(past.finishedAt());
        putCount(past.history().comments().size());
        for (ImportRow.PastComment comment : past.history().comments()) {
            putText(comment.author());
            putText(comment.text());
            putTime(comment.at());
        }
    }

    private ImportRow.Past past() {
        return new ImportRow.Past(
                TaskStatus.values()[bytes.getInt()],
                nullableText(),
                bytes.getInt(),
                nullableText(),
                flag(),
                time(),
                time(),
                time(),
                history());
    }

    private ImportRow.History history() {
        List<ImportRow.PastComment> comments = new ArrayList<>(0);
        for (int left = bytes.getInt(); left > 0; left--) {
            comments.add(new ImportRow.PastComment(text(), text(), Objects.requireNonNull(time())));
        }
        return new ImportRow.History(List.of(), comments, List.of(), List.of());
    }

    private void putTime(@Nullable Instant time) {
        putCount(time == null ? NONE : time.getNano());
        if (time != null) {
            putNumber(time.getEpochSecond());
        }
    }

    private @Nullable Instant time() {
        int nanos = bytes.getInt();
        return nanos == NONE ? null : Instant.ofEpochSecond(bytes.getLong(), nanos);
    }

    private void putText(@Nullable String text) {
        if (text == null) {
            putCount(NONE);
            return;
        }
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
    }

    private @Nullable String nullableText() {
        int length = bytes.getInt();
        if (length == NONE) {
            return null;
        }
        int start = bytes.position();
        bytes.position(start + length);
        return new String(bytes.array(), start, length, StandardCharsets.UTF_8);
    }

    private String text() {
        return Objects.requireNonNull(nullableText());
    }

    /** Returns the flag, so that it can guard the value that it announces. */
    private boolean putFlag(boolean flag) {
        room(1).put((byte) (flag ? 1 : 0));
        return flag;
    }

    private boolean flag() {
        return bytes.get() != 0;
    }

    private void putCount(int count) {
        room(Integer.BYTES).putInt(count);
    }

    private void putNumber(long number) {
        room(Long.BYTES).putLong(number);
    }

    private ByteBuffer room(int needed) {
        if (bytes.remaining() < needed) {
            bytes = ByteBuffer.allocate(2 * bytes.capacity() + needed).put(bytes.flip());
        }
        return bytes;
    }
}

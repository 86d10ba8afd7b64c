package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The character encoding of a file. Bytes that are invalid in it are an error, and never become replacement characters.
 * The guesses are the two that docs/import-export.md promises: UTF-16 without a mark, and Windows-1252.
 *
 * @param markLength the bytes of its byte-order mark
 */
record FileCharset(Charset charset, int markLength, Basis basis) {
    enum Basis {
        DECLARED,
        DEFAULT,
        GUESSED
    }

    private static final String HINT = "Save the file as UTF-8, or name its encoding, like --encoding windows-1251.";
    private static final int SAMPLE_BYTES = 1 << 20;

    /** Chooses the encoding from the first bytes: by the byte-order mark, else the user's choice, else a guess. */
    static FileCharset of(byte[] head, @Nullable Charset chosen) throws IOException {
        try (BOMInputStream marked = BOMInputStream.builder()
                .setByteArray(head)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get()) {
            if (marked.hasBOM()) {
                return new FileCharset(
                        Charset.forName(marked.getBOMCharsetName()),
                        marked.getBOM().length(),
                        Basis.DECLARED);
            }
        }
        if (chosen != null) {
            return new FileCharset(chosen, 0, Basis.DECLARED);
        }
        int[] zeros = new int[2];
        for (int i = 0; i < head.length; i++) {
            zeros[i % 2] += head[i] == 0 ? 1 : 0;
        }
        // Separators, quotes and field names are ASCII, so UTF-16 has zeros in one half of its units only.
        if (Math.max(zeros[0], zeros[1]) > head.length / 8 + 4 * Math.min(zeros[0], zeros[1])) {
            return new FileCharset(
                    zeros[0] > zeros[1] ? StandardCharsets.UTF_16BE : StandardCharsets.UTF_16LE, 0, Basis.GUESSED);
        }
        return new FileCharset(StandardCharsets.UTF_8, 0, Basis.DEFAULT);
    }

    /** Throws {@link java.nio.charset.CharacterCodingException} at bytes that do not fit. */
    Reader read(InputCopy spool) {
        return new InputStreamReader(spool.from(markLength), charset.newDecoder());
    }

    /** The first characters, for telling formats apart. Bytes that do not fit are reported later. */
    String start(InputCopy spool) throws IOException {
        return new String(spool.from(markLength).readNBytes(1 << 16), charset);
    }

    /**
     * Called once this encoding has met invalid bytes. Returns another to try, or throws an error that names the line.
     */
    FileCharset next(InputCopy spool) throws IOException {
        Misfit misfit = firstMisfit(spool);
        if (basis == Basis.DEFAULT
                && isWestern(spool.from(misfit.offset()).readNBytes(SAMPLE_BYTES), misfit.wideCharsBefore())) {
            return new FileCharset(Charset.forName("windows-1252"), 0, Basis.GUESSED);
        }
        String tried = basis == Basis.GUESSED ? "UTF-8 or " + charset.name() : charset.name();
        throw InputErrors.invalid("line " + misfit.line() + ": the text is not valid " + tried, HINT);
    }

    private record Misfit(long line, long offset, long wideCharsBefore) {}

    private Misfit firstMisfit(InputCopy spool) throws IOException {
        CharsetDecoder decoder = charset.newDecoder();
        CharBuffer chars = CharBuffer.allocate(1 << 16);
        long offset = markLength;
        long line = 1;
        long wide = 0;
        char previous = 0;
        while (true) {
            ByteBuffer bytes = ByteBuffer.wrap(spool.from(offset).readNBytes(chars.capacity()));
            boolean last = bytes.limit() < chars.capacity();
            CoderResult result = decoder.decode(bytes, chars.clear(), last);
            offset += bytes.position();
            for (chars.flip(); chars.hasRemaining(); ) {
                char c = chars.get();
                line += c == '\r' || (c == '\n' && previous != '\r') ? 1 : 0;
                wide += c >= 0x80 ? 1 : 0;
                previous = c;
            }
            if (result.isError() || last) {
                return new Misfit(line, offset, wide);
            }
        }
    }

    /**
     * Whether the bytes look like Windows-1252. Western text has an accent here and there, while other alphabets have
     * whole words of high bytes. A file that is partly valid UTF-8 does not count: it is damaged or mixed, and any
     * single encoding would garble some of it.
     */
    private static boolean isWestern(byte[] sample, long wideCharsBefore) {
        long high = 0;
        long inRuns = 0;
        int run = 0;
        for (byte b : sample) {
            run = b < 0 ? run + 1 : 0;
            high += b < 0 ? 1 : 0;
            inRuns += run < 4 ? 0 : run == 4 ? 4 : 1;
        }
        long goodUtf8 = wideCharsBefore
                + new String(sample, StandardCharsets.UTF_8)
                        .chars()
                        .filter(c -> c >= 0x80 && c != 0xFFFD)
                        .count();
        return inRuns * 4 <= high && goodUtf8 * 10 <= high;
    }
}

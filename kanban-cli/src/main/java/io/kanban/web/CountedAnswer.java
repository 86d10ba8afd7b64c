package io.kanban.web;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * An answer that counts as a transfer once it is too large for a socket to take unread. Its start is held back until
 * then, so that it can still be refused.
 */
final class CountedAnswer extends OutputStream {
    private static final int MOST_HELD_BYTES = 64 << 10;

    private final OutputStream client;
    private final OpenTransfers transfers;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean counted;

    private CountedAnswer(OutputStream client, OpenTransfers transfers) {
        this.client = client;
        this.transfers = transfers;
    }

    interface Content {
        void writeTo(OutputStream body) throws IOException;
    }

    static void send(Content content, OutputStream client, OpenTransfers transfers) throws IOException {
        CountedAnswer answer = new CountedAnswer(client, transfers);
        try {
            content.writeTo(answer);
            answer.held.writeTo(client);
        } finally {
            if (answer.counted) {
                transfers.end();
            }
        }
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (!counted && length > MOST_HELD_BYTES - held.size()) {
            transfers.begin();
            counted = true;
            held.writeTo(client);
            held.reset();
        }
        (counted ? client : held).write(bytes, offset, length);
    }
}

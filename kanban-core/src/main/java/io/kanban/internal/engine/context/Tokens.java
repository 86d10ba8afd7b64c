package io.kanban.internal.engine.context;

import io.kanban.ClaimRef;
import io.kanban.internal.model.RunRow;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Unguessable claim tokens. */
public final class Tokens {
    private static final int TOKEN_BYTES = 16;
    private static final byte[] POOL = new byte[256 * TOKEN_BYTES];
    private static int used = POOL.length;

    private Tokens() {}

    public static synchronized String next() {
        if (used == POOL.length) {
            refill();
            used = 0;
        }
        used += TOKEN_BYTES;
        return HexFormat.of().formatHex(POOL, used - TOKEN_BYTES, used);
    }

    /** The run, if it is open and the claim has its token. */
    public static Optional<RunRow> openRun(@Nullable RunRow run, ClaimRef claim) {
        return Optional.ofNullable(run)
                .filter(found ->
                        found.isOpen() && same(found.token, claim.token().orElse("")));
    }

    /** Compares in a time that tells nothing about where two tokens differ. */
    public static boolean same(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(StandardCharsets.UTF_8), other.getBytes(StandardCharsets.UTF_8));
    }

    /** Reads the kernel's generator directly, because starting {@link SecureRandom} adds 20 ms to a command. */
    private static void refill() {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            if (random.readNBytes(POOL, 0, POOL.length) < POOL.length) {
                throw new IOException("short read");
            }
        } catch (IOException unavailable) {
            new SecureRandom().nextBytes(POOL);
        }
    }
}

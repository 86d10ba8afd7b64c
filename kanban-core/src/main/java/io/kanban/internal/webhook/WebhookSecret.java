package io.kanban.internal.webhook;

import io.kanban.InvalidInputException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.LiveFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The keys in a secret file, one on each line. A second key lets a receiver change over without a gap. */
public final class WebhookSecret {
    private static final String PREFIX = "whsec_";
    private static final String ALGORITHM = "HmacSHA256";
    private static final int MOST_BYTES = 4_096;

    private final List<SecretKeySpec> keys;

    private WebhookSecret(List<SecretKeySpec> keys) {
        this.keys = keys;
    }

    /**
     * Throws {@link InvalidInputException} if the file is of no use. The error never quotes its content.
     *
     * @param stateDirectory holds the board's own files, which this process must not open a second time
     */
    public static WebhookSecret read(Path file, Path stateDirectory) {
        byte[] content;
        try {
            if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw unusable(file, "is not a regular file, and it has to be read again for each attempt");
            }
            try (InputStream in = Files.newInputStream(LiveFiles.requireOther(stateDirectory, file))) {
                content = in.readNBytes(MOST_BYTES + 1);
            }
        } catch (IOException failed) {
            throw unusable(file, "cannot be read: " + FileErrors.reason(failed));
        }
        if (content.length > MOST_BYTES) {
            throw unusable(file, "is larger than the limit of 4 KiB");
        }
        List<SecretKeySpec> keys = new String(content, StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> key(file, line.strip()))
                .toList();
        if (keys.isEmpty()) {
            throw unusable(file, "is empty");
        }
        return new WebhookSecret(keys);
    }

    /** The value of the header {@code webhook-signature}. */
    String sign(String id, long timestamp, String payload) {
        byte[] signed = (id + "." + timestamp + "." + payload).getBytes(StandardCharsets.UTF_8);
        return keys.stream()
                .map(key -> "v1," + Base64.getEncoder().encodeToString(hmac(key, signed)))
                .collect(Collectors.joining(" "));
    }

    private static SecretKeySpec key(Path file, String line) {
        try {
            String encoded = line.startsWith(PREFIX) ? line.substring(PREFIX.length()) : line;
            return new SecretKeySpec(Base64.getDecoder().decode(encoded), ALGORITHM);
        } catch (IllegalArgumentException malformed) {
            throw unusable(file, "must hold " + PREFIX + " and a key in base64");
        }
    }

    private static byte[] hmac(SecretKeySpec key, byte[] content) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(content);
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException("every Java runtime has " + ALGORITHM, impossible);
        }
    }

    private static InvalidInputException unusable(Path file, String why) {
        return new InvalidInputException(
                "invalid_input",
                "the secret file " + file + " " + why,
                "To make one: echo \"whsec_$(head -c 32 /dev/urandom | base64)\" > FILE");
    }
}

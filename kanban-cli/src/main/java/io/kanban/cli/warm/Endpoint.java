package io.kanban.cli.warm;

import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.process.LiveFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The owner-only file that tells launchers where the server listens, and holds the secret of each side. */
final class Endpoint {
    static final int SECRET_LENGTH = 32;
    static final String FILE_NAME = "dispatcher.endpoint";

    private final Path file;
    private final String clientSecret;
    private final String serverSecret;

    Endpoint(Path boardDirectory) {
        file = boardDirectory.resolve(FILE_NAME);
        SecureRandom random = new SecureRandom();
        clientSecret = newSecret(random);
        serverSecret = newSecret(random);
    }

    private static String newSecret(SecureRandom random) {
        byte[] bytes = new byte[SECRET_LENGTH / 2];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    boolean isClientSecret(byte[] offered) {
        return MessageDigest.isEqual(offered, clientSecret.getBytes(StandardCharsets.US_ASCII));
    }

    String serverSecret() {
        return serverSecret;
    }

    void publish(String build, int port) throws IOException {
        try (DraftFile draft = DraftFile.named(file, file.getFileName() + ".new", OwnerOnly.FILE)) {
            if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(draft.path()))
                    .endsWith("------")) {
                throw new IOException("the file system cannot keep " + file + " private");
            }
            String line =
                    build + " " + ProcessHandle.current().pid() + " " + port + " " + clientSecret + " " + serverSecret;
            draft.write(line + "\n", false).publish();
        }
    }

    /** Removes the file, unless a successor has replaced it. */
    void withdraw() {
        try {
            if (Files.readString(LiveFiles.requireOther(file.resolveSibling(""), file))
                    .contains(serverSecret)) {
                Files.delete(file);
            }
        } catch (IOException goneOrStuck) {
            // Launchers pass over an endpoint that does not answer.
        }
    }
}

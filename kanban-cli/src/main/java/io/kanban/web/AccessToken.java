package io.kanban.web;

import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.process.LiveFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The secret that clients must send. It stays the same across restarts, so that open pages, workers and metrics
 * scrapers keep working.
 */
public final class AccessToken {
    public static final String VARIABLE = "KANBAN_SERVE_TOKEN";
    private static final Pattern FORM = Pattern.compile("[A-Za-z0-9._~-]{16,512}");
    private static final String FORM_IN_WORDS = "16 to 512 letters, digits, dots, dashes, tildes or underscores";

    private final String text;
    private final String pagePass;

    private AccessToken(String text) {
        this.text = text;
        this.pagePass = Sha256.hex(("page " + text).getBytes(StandardCharsets.UTF_8));
    }

    public static @Nullable AccessToken fromVariable(@Nullable String value) {
        if (value != null && !FORM.matcher(value).matches()) {
            throw new InvalidInputException(
                    "invalid_input", VARIABLE + " must be " + FORM_IN_WORDS, "`openssl rand -hex 24` makes one.");
        }
        return value == null ? null : new AccessToken(value);
    }

    /** The token in the directory's file, which is made if there is none. */
    public static AccessToken keptIn(Path directory) throws IOException {
        Path file = directory.resolve("serve.token");
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            create(file);
        }
        String text = Files.readString(LiveFiles.requireOther(directory, file), StandardCharsets.ISO_8859_1)
                .strip();
        if (!FORM.matcher(text).matches()) {
            throw new BoardUnusableException(
                    "bad_token_file", file + " does not hold " + FORM_IN_WORDS, "Delete it to get a new token.");
        }
        return new AccessToken(text);
    }

    /**
     * Nobody sees the file half written or readable by others. If two servers start together, both use the token that
     * was written first.
     */
    private static void create(Path file) throws IOException {
        byte[] random = new byte[24];
        new SecureRandom().nextBytes(random);
        try (DraftFile draft = DraftFile.unique(file, "serve")) {
            draft.write(HexFormat.of().formatHex(random) + "\n", true).publishIfAbsent();
        }
    }

    public String text() {
        return text;
    }

    /**
     * The value of the browser's cookie. Browsers send a cookie to every port of a host, so other servers may see it.
     * It therefore gives access only to the page's own files, which hold no data, and does not reveal the token.
     */
    String pagePass() {
        return pagePass;
    }

    boolean is(@Nullable String offered) {
        return same(text, offered);
    }

    boolean hasPagePass(@Nullable String offered) {
        return same(pagePass, offered);
    }

    private static boolean same(String secret, @Nullable String offered) {
        return offered != null
                && MessageDigest.isEqual(
                        offered.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
    }
}

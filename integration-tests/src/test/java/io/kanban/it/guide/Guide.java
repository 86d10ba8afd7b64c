package io.kanban.it.guide;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.it.Checkout;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a page of {@code docs/guides} into one bash script, so that a test does what a reader would do.
 *
 * <p>Every {@code sh} block is run in order, and the script stops at the first command that fails. A block that opens
 * like {@code ```yaml title=nightly.yaml} is saved under that name at its place in the order. A reader does not see
 * the title, so the paragraph before the block must give the name too.
 * Other blocks, such as {@code console} and {@code text}, are only for reading.
 *
 * <pre>{@code
 * Result result = Guide.script(sandbox, "nightly.md").env("CHAT_WEBHOOK", receiver.url()).ok();
 * }</pre>
 */
public final class Guide {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)(?: title=([\\w./-]+))?\n(.*?)^```$");

    private Guide() {}

    /** The page's commands, ready to run in the sandbox's folder. The test checks what they printed and left. */
    public static Command script(Sandbox sandbox, String page) {
        String text = Io.get(
                () -> Files.readString(Checkout.root().resolve("docs/guides").resolve(page)));
        Matcher block = BLOCK.matcher(text);
        StringBuilder steps = new StringBuilder();
        while (block.find()) {
            String file = block.group(2);
            if (file != null) {
                steps.append("mkdir -p \"$(dirname %s)\"\ncat > %s <<'END_OF_BLOCK'\n%sEND_OF_BLOCK\n"
                        .formatted(file, file, block.group(3)));
                String before = text.substring(0, block.start()).strip();
                assertTrue(before.indexOf("`" + file + "`", before.lastIndexOf("\n\n")) >= 0, file + " is not named");
            } else if (block.group(1).equals("sh")) {
                steps.append(block.group(3));
            }
        }
        assertFalse(steps.isEmpty(), page + " has no commands");
        return sandbox.shell("set -e -o pipefail\ntrap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n" + steps);
    }
}

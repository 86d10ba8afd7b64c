package io.kanban.cli.framework;

import com.sun.security.auth.module.UnixSystem;
import io.kanban.BoardUnusableException;
import io.kanban.NotFoundException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.DatabaseNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The board that a command line means, whether or not it exists.
 *
 * @param location an absolute directory, or a URL that may hold a password
 */
public record BoardChoice(String location, Rule rule) {
    private static final String NAME = ".kanban";
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    /** What chose the board, in order of precedence. */
    public enum Rule {
        FLAG,
        VARIABLE,
        NEAREST,
        HOME
    }

    public static BoardChoice resolve(@Nullable String flag, Invocation invocation) {
        BoardChoice named = named(flag, invocation);
        if (named != null) {
            return named;
        }
        for (Path above = invocation.directory(); above != null; above = above.getParent()) {
            Path candidate = above.resolve(NAME);
            // Even a dangling link counts, because skipping it would send the work to some other board.
            if (Files.isDirectory(candidate) || Files.isSymbolicLink(candidate)) {
                requirePrivate(candidate);
                return new BoardChoice(
                        candidate.toString(), candidate.equals(home(invocation)) ? Rule.HOME : Rule.NEAREST);
            }
        }
        Path home = home(invocation);
        if (home == null) {
            throw new NotFoundException(
                    "no_board",
                    "there is no .kanban at or above " + invocation.directory() + ", and no home directory",
                    "Run `kanban init`, or name a board with --board or KANBAN_BOARD.");
        }
        requirePrivate(home);
        return new BoardChoice(home.toString(), Rule.HOME);
    }

    /** The board that the flag or the variable names, else {@code ./.kanban}. */
    public static BoardChoice toCreate(@Nullable String flag, Invocation invocation) {
        BoardChoice named = named(flag, invocation);
        if (named != null) {
            return named;
        }
        Path here = invocation.directory().resolve(NAME);
        requirePrivate(here);
        return new BoardChoice(here.toString(), Rule.NEAREST);
    }

    /** The board's directory; empty for a URL. */
    public Optional<Path> directory() {
        return isUrl(location) ? Optional.empty() : Optional.of(Path.of(location));
    }

    /** Whether this is the board at a location that holds no password. */
    public boolean names(String other) {
        if (toString().equals(other)) {
            return true;
        }
        try {
            return !isUrl(location) && Files.isSameFile(Path.of(location), Path.of(other));
        } catch (IOException missing) {
            return false;
        }
    }

    /** The location without any password. */
    @Override
    public String toString() {
        return isUrl(location) ? withoutPassword(location) : location;
    }

    /** Errs on the side of removing too much, since the URL may be malformed. */
    static String withoutPassword(String url) {
        return url.replaceAll("(?i)(?<=[?&])\\w*password=[^&]*&?", "")
                .replaceFirst("[?&]$", "")
                .replaceFirst("([?&]user=[^&@:]*)@(?!.*@)", "$1%40")
                .replaceFirst("(://[^:/]*):.*@", "$1@");
    }

    /** The board that the flag or else the variable names, if either does. */
    static @Nullable BoardChoice named(@Nullable String flag, Invocation invocation) {
        String given = flag != null ? flag : invocation.variable("KANBAN_BOARD");
        if (given == null) {
            return null;
        }
        Rule rule = flag != null ? Rule.FLAG : Rule.VARIABLE;
        String source = flag != null ? "--board" : "KANBAN_BOARD";
        Checks.someText(source, given);
        try {
            return new BoardChoice(
                    isUrl(given)
                            ? given
                            : DatabaseNames.requireDirectory(given, absolute(invocation, given))
                                    .toString(),
                    rule);
        } catch (InvalidPathException bad) {
            throw Checks.invalid(source + " is not a usable path: " + bad.getReason());
        }
    }

    /** Resolves a path. One with {@code ..} is not normalised, since that would be wrong after a symbolic link. */
    static Path absolute(Invocation invocation, String path) {
        return invocation
                .directory()
                .resolve(path.contains("..") ? Path.of(path) : Path.of(path).normalize());
    }

    private static boolean isUrl(String location) {
        int scheme = location.indexOf("://");
        return scheme > 0 && location.lastIndexOf('/', scheme) < 0;
    }

    private static @Nullable Path home(Invocation invocation) {
        String variable = invocation.variable("HOME");
        String home = variable != null ? variable : Account.HOME;
        return home.startsWith("/") ? Path.of(home, NAME) : null;
    }

    /**
     * Refuses a board that was found, not named, unless only this user can write to it. Anyone who can write to a board
     * can make its dispatcher run commands.
     */
    private static void requirePrivate(Path board) {
        Map<String, Object> attributes;
        Object nameOwner;
        try {
            // A link that somebody else planted could lead to any of our boards.
            nameOwner = Files.getAttribute(board, "unix:uid", LinkOption.NOFOLLOW_LINKS);
            attributes = Files.readAttributes(board, "unix:uid,mode");
        } catch (NoSuchFileException nothingToTrust) {
            return;
        } catch (IOException failure) {
            throw new BoardUnusableException(
                    "unsafe_board", "cannot tell who owns " + board + ": " + FileErrors.reason(failure), null, failure);
        }
        if (!isCaller(nameOwner) || !isCaller(attributes.get("uid"))) {
            throw new BoardUnusableException(
                    "unsafe_board",
                    "found " + board + ", but it belongs to another user",
                    "If you trust it, name it with --board or KANBAN_BOARD.");
        }
        if (!(attributes.get("mode") instanceof Integer mode) || (mode & WRITABLE_BY_OTHERS) != 0) {
            throw new BoardUnusableException(
                    "unsafe_board",
                    "found " + board + ", but other users can write to it",
                    "Make it private with `chmod 700`, or name it with --board or KANBAN_BOARD.");
        }
    }

    private static boolean isCaller(@Nullable Object uid) {
        return uid instanceof Integer owner && Integer.toUnsignedLong(owner) == Account.UID;
    }

    /** Who runs this JVM, which is the same for every invocation in it. */
    private static final class Account {
        static final String HOME = System.getProperty("user.home", "");
        static final long UID = uid();

        private static long uid() {
            try {
                return Integer.toUnsignedLong((Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
            } catch (IOException noProc) {
                // Only a fall-back, because on JDK 17 it answers 0 for a user who has no passwd entry.
                return new UnixSystem().getUid();
            }
        }
    }
}

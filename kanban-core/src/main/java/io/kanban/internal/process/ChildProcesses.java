package io.kanban.internal.process;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Starts every child of a process that has a board open. When the JVM finds no descriptors for a child's pipes, its
 * clean-up closes descriptors that it never opened (seen on 17.0.15). One may be the database's, whose locks are then
 * lost and whose number passes to another file. So children start one at a time, and only well below the limit.
 */
public final class ChildProcesses {
    private static final Pattern LIMIT = Pattern.compile("Max open files +(\\d{1,18})");

    /** A start takes up to ten descriptors. The rest are for what other threads open meanwhile. */
    private static final int LEAST_SPARE = 16;

    private static final int MOST_SPARE = 64;

    private ChildProcesses() {}

    public static synchronized Process start(ProcessBuilder child) throws IOException {
        if (Processes.HAS_PROC) {
            requireSpareDescriptors();
        }
        return child.start();
    }

    private static void requireSpareDescriptors() throws IOException {
        Matcher stated;
        try (InputStream in = new FileInputStream("/proc/self/limits")) {
            stated = LIMIT.matcher(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1));
        }
        long limit = stated.find() ? Long.parseLong(stated.group(1)) : Long.MAX_VALUE;
        String[] open = new File("/proc/self/fd").list();
        if (open == null || limit - open.length < Math.max(LEAST_SPARE, Math.min(MOST_SPARE, limit / 4))) {
            throw new IOException("Too many open files to start a process: `ulimit -n` is " + limit);
        }
    }
}

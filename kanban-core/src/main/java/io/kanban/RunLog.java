package io.kanban;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;

/**
 * What a run's command wrote to its standard output and error. It is a file on the host whose dispatcher ran it; a
 * PostgreSQL board also stores its end, for other hosts to read. A library job's log has no file: it is all in
 * {@link #storedTail()}.
 */
public interface RunLog {
    /** Whether another host ran it, so that only {@link #storedTail} can be read here. */
    boolean isOnAnotherHost();

    /**
     * Opens the file for reading, at its start. Empty if this host has no such file, or none yet. The caller closes it.
     *
     * <p>To follow a run, open the log again and go to the position where you stopped, for as long as the run is
     * {@link Run#holding}. A file that has shrunk has reached its cap, and its middle was cut out.
     */
    Optional<SeekableByteChannel> open() throws IOException;

    /** Like {@link #open()}, but positioned at the start of the last {@code lines} lines. */
    Optional<SeekableByteChannel> open(int lines) throws IOException;

    /** The end of the log as the board stored it when the run was over. A library job's is there while it runs, too. */
    Optional<String> storedTail();

    /** Like {@link #storedTail()}, but only its last {@code lines} lines. */
    Optional<String> storedTail(int lines);

    /**
     * The last lines as text, from the file or else from the board; empty if there are none, or they are blank. Of the
     * file it reads at most {@code maxBytes}, and starts with an ellipsis if that cut a line. If the file cannot be
     * read, the text is a note in square brackets that says why.
     */
    Optional<String> tail(int lines, int maxBytes);
}

package io.kanban.internal.store.postgres;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.store.Store;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * The facts that every transaction needs first: the time, the version stamp of the lane settings, the format, and that
 * this is still the same board. To save a round trip, the body starts with the last known values. They are checked
 * along with its first statement, and the body runs again if they were out of date.
 */
final class TransactionHeader {
    private static final String QUERY = "SELECT " + ServerClock.MICROS
            + ", lanes_stamp, board_id, format FROM board, board_format" + EarlierSessions.MARK;

    /** The same, and whether callers have committed anything that is still to be taken in. */
    private static final String QUERY_WITH_ARRIVALS = QUERY.replace(
            " FROM board,",
            ", coalesce((SELECT max(id) FROM arrivals), (SELECT max(id) FROM arriving_tasks)) FROM board,");

    private static final String ADDRESS =
            "SELECT left(encode(sha256(convert_to(current_database() || '/' || current_schema(), 'UTF8')), 'hex'), 8)";

    private final ServerClock clock = new ServerClock();
    private final String location;
    private final String boardId;
    private final String address;
    private volatile long lanesStamp;
    private volatile int lastFormat;

    TransactionHeader(StatementPipeline sql, String location) {
        this.location = location;
        String[] hash = {""};
        sql.later(answer -> hash[0] = onlyText(answer.getResultSet()), ADDRESS);
        long askedAt = ServerClock.timer();
        boardId = sql.first(QUERY, row -> {
                    clock.adjust(askedAt, row.getLong(1));
                    lanesStamp = row.getLong(2);
                    lastFormat = row.getInt(4);
                    return row.getString(3);
                })
                .orElseThrow(this::missing);
        address = hash[0];
    }

    String boardId() {
        return boardId;
    }

    /** Unlike the id, it differs for a dump that was restored into another database or schema. */
    String identity() {
        return boardId + "_" + address;
    }

    ServerClock clock() {
        return clock;
    }

    int lastFormat() {
        return lastFormat;
    }

    long lastLanesStamp() {
        return lanesStamp;
    }

    /**
     * Adds the check to the transaction that has just begun.
     *
     * @param stopForArrivals whether the body must start again if there are arrivals to take in first
     */
    Check check(StatementPipeline sql, boolean stopForArrivals) {
        Check check = new Check();
        if (stopForArrivals && lastFormat >= Arrival.FORMAT) {
            sql.later(check::readWithArrivals, QUERY_WITH_ARRIVALS);
        } else {
            sql.later(check::read, QUERY);
        }
        return check;
    }

    /** The check for a caller's transaction. Returns the lanes' stamp. */
    long checkJoined(StatementPipeline sql) {
        return sql.first(QUERY, row -> {
                    if (row.getLong(4) > Store.FORMAT) {
                        throw PostgresSchema.tooNew(location, row.getLong(4));
                    } else if (!row.getString(3).equals(boardId)) {
                        throw JoinedConnection.otherDatabase(location, null);
                    }
                    lanesStamp = row.getLong(2);
                    return row.getLong(2);
                })
                .orElseThrow(this::missing);
    }

    /** A check that has nothing left to find out. */
    Check settled() {
        Check check = new Check();
        check.done = true;
        return check;
    }

    private static String onlyText(ResultSet row) throws SQLException {
        row.next();
        return row.getString(1);
    }

    private BoardDamagedException missing() {
        return PostgresErrors.damaged(location, "the row that describes it is missing", null);
    }

    final class Check {
        private final long askedAt = ServerClock.timer();
        private long stamp = lanesStamp;
        private int format = lastFormat;
        private boolean relied;
        private boolean done;

        /**
         * The last known stamp. If the server's answer has not come yet and then differs, the transaction starts again.
         */
        long lanesStamp() {
            relied = true;
            return stamp;
        }

        /** Like the stamp, it is a guess until the answer has come. */
        int format() {
            relied = true;
            return format;
        }

        boolean done() {
            return done;
        }

        private void read(PreparedStatement answer) throws SQLException {
            read(answer, false);
        }

        private void readWithArrivals(PreparedStatement answer) throws SQLException {
            read(answer, true);
        }

        private void read(PreparedStatement answer, boolean withArrivals) throws SQLException {
            done = true;
            ResultSet row = answer.getResultSet();
            if (!row.next()) {
                throw missing();
            } else if (row.getLong(4) > Store.FORMAT) {
                throw PostgresSchema.tooNew(location, row.getLong(4));
            } else if (!row.getString(3).equals(boardId)) {
                throw new BoardUnusableException(
                        "board_replaced",
                        "the board at " + location + " was replaced by another while in use",
                        "Open it again.");
            }
            boolean asExpected =
                    clock.adjust(askedAt, row.getLong(1)) && stamp == row.getLong(2) && format == row.getInt(4);
            stamp = row.getLong(2);
            lanesStamp = stamp;
            format = row.getInt(4);
            lastFormat = format;
            if (withArrivals && row.getLong(5) != 0) {
                throw BodyRestart.forArrivals();
            } else if (relied && !asExpected) {
                throw new BodyRestart();
            }
        }
    }
}

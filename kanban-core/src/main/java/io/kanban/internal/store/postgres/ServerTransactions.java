package io.kanban.internal.store.postgres;

import io.kanban.KanbanException;
import io.kanban.internal.store.ArrivalGate;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.EventTable;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Runs the bodies of a board's reads and writes, again where a guess was wrong, a race was lost or the server went away. */
final class ServerTransactions {
    /** After this many, a call pauses and heeds its deadline, like one that waits for a lock. */
    private static final int MOST_STOPS_FOR_ARRIVALS = 3;

    private final ServerCalls server;
    private final TransactionHeader header;
    private final LongSupplier clock;
    private final ServerWakeups wakeups;
    private final EventHorizon horizon;
    private final Receipts receipts = new Receipts();
    private final ArrivalGate arrivals = new ArrivalGate();

    ServerTransactions(ServerCalls server, TransactionHeader header, LongSupplier clock, ServerWakeups wakeups) {
        this.server = server;
        this.header = header;
        this.clock = clock;
        this.wakeups = wakeups;
        horizon = new EventHorizon(server.quotedSchema());
    }

    <T> T read(Function<Transaction, T> body) {
        return new Call<>(body, false).run();
    }

    <T> T write(Function<Transaction, T> body) {
        return new Call<>(body, true).run();
    }

    /** Waits for every other transaction on the board to end, and keeps new ones waiting. */
    <T> T writeAlone(Function<Transaction, T> body) {
        return new Call<>(body, true).alone().run();
    }

    void onArrivals(Runnable intake) {
        arrivals.use(intake);
    }

    void removeReceipts() {
        if (receipts.anyToRemove()) {
            server.tryOnce(receipts::remove);
        }
    }

    /** One call of {@link #read} or {@link #write}, through all of its tries. */
    private final class Call<T> {
        private final Function<Transaction, T> body;
        private final boolean writing;
        private final Deadline deadline = server.deadline();
        private final NamedLocks locks = new NamedLocks();
        private boolean guessing = true;
        private boolean alone;
        private boolean needsHorizon;
        private long knownHorizon;
        private boolean appended;
        private boolean metDemotion;
        private boolean metSilence;
        private boolean passedArrivals;
        private int stopsForArrivals;

        Call(Function<Transaction, T> body, boolean writing) {
            this.body = body;
            this.writing = writing;
        }

        Call<T> alone() {
            alone = true;
            passedArrivals = true;
            guessing = false;
            return this;
        }

        T run() {
            T result = server.retrying(deadline, () -> {
                while (true) {
                    try {
                        return attempt();
                    } catch (BodyRestart restart) {
                        if (restart.isForArrivals()) {
                            passArrivals();
                        } else {
                            guessing = false;
                        }
                    } catch (ServerFailure failed) {
                        if (guessing && failed.is("42P01", "42703")) {
                            // A table or column is missing, as when a dump of an earlier format has been restored.
                            guessing = false;
                            passedArrivals = true;
                            continue;
                        }
                        // The key that this call clashed with may belong to a task that has just arrived.
                        passedArrivals &= !failed.clashed();
                        metDemotion |= failed.wasDemoted();
                        metSilence |= failed.fellSilent();
                        throw failed;
                    }
                }
            });
            if (appended) {
                wakeups.signal();
            }
            return result;
        }

        private void passArrivals() {
            arrivals.pass();
            passedArrivals = true;
            if (++stopsForArrivals > MOST_STOPS_FOR_ARRIVALS) {
                throw new ServerFailure(new SQLException("a completion is still to be taken in", "55P03"));
            }
        }

        private T attempt() {
            T result;
            Receipts.Receipt receipt;
            ServerFailure unanswered;
            long startedAt = header.clock().millis();
            // A server that does not answer may be down or just slow. A read uses a short timeout at first, and a long
            // one when it retries.
            try (BorrowedConnection session = server.session(alone || (!writing && metSilence))) {
                result = runBody(session);
                if (!writing || session.sql().writes() == 0) {
                    session.commit();
                    return result;
                }
                receipt = receipts.sign(session.sql());
                try {
                    session.commit();
                    receipts.reuse(receipt);
                    return result;
                } catch (ServerFailure failed) {
                    unanswered = failed;
                }
            }
            if (unanswered.rolledBack()) {
                receipts.reuse(receipt);
            } else if (tookPlace(receipt, startedAt, unanswered)) {
                return result;
            }
            throw unanswered;
        }

        private T runBody(BorrowedConnection session) {
            StatementPipeline sql = session.sql();
            if (writing) {
                server.beginWrite(session, deadline);
            } else {
                knownHorizon = needsHorizon ? horizon.find(sql) : 0;
                // If a new connection finds no better server, the one that has become read-only is still read.
                server.beginRead(session, deadline, metDemotion);
            }
            if (alone) {
                PostgresMigration.lockBoard(sql);
            }
            locks.startOver();
            boolean stopForArrivals =
                    !passedArrivals && !arrivals.isTakingIn() && server.state().takesWrites();
            TransactionHeader.Check check = header.check(sql, stopForArrivals);
            if (!guessing) {
                sql.flush();
            }
            Dialect dialect =
                    new PostgresDialect(sql, check, locks, () -> writing ? horizon.find(sql) : horizonBeforeSnapshot());
            Transaction transaction =
                    new Transaction(sql, new EventTable(sql), dialect, clock, check.lanesStamp(), check.format());
            T result;
            try {
                result = transaction.run(body);
            } catch (RuntimeException failed) {
                // The body may have given up because of a wrong guess, such as the format from before an upgrade.
                if (ServerFailure.in(failed) == null && !(failed instanceof BodyRestart)) {
                    confirm(check, sql);
                }
                throw session.translate(failed);
            }
            confirm(check, sql);
            appended = writing && transaction.finish();
            return result;
        }

        private void confirm(TransactionHeader.Check check, StatementPipeline sql) {
            if (!check.done()) {
                sql.flush();
            }
        }

        private long horizonBeforeSnapshot() {
            if (!needsHorizon) {
                needsHorizon = true;
                throw new BodyRestart();
            }
            return knownHorizon;
        }

        private boolean tookPlace(Receipts.Receipt receipt, long startedAt, ServerFailure unanswered) {
            try {
                boolean committed = server.repeatable(sql -> {
                    header.check(sql, false);
                    return Receipts.settle(sql, receipt);
                });
                if (committed || header.clock().millis() - startedAt < Receipts.KEPT.toMillis()) {
                    return committed;
                }
            } catch (KanbanException unreachable) {
                unanswered.error().addSuppressed(unreachable);
            }
            throw PostgresErrors.outcomeUnknown(server.location(), unanswered);
        }
    }
}

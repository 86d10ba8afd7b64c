package io.kanban.internal.store.postgres.settings;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.Date;
import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;
import org.postgresql.Driver;

/**
 * Logs in to a server that does not know this JVM's time zone. The driver always sends the default zone's id, and has
 * no setting to change that. So during the login, the default is replaced by a zone that calls itself UTC on this
 * thread and is unchanged on all others. The board stores no local times, so the session's zone does not matter.
 */
public final class UtcLogin {
    private UtcLogin() {}

    @SuppressWarnings("ReferenceEquality")
    public // The program may have set a zone of its own meanwhile, which must stay.
    static synchronized Connection connect(String jdbcUrl, Properties properties) throws SQLException {
        TimeZone real = TimeZone.getDefault();
        TimeZone renamed = new RenamedZone(real);
        TimeZone.setDefault(renamed);
        try {
            return Objects.requireNonNull(new Driver().connect(jdbcUrl, properties));
        } finally {
            if (TimeZone.getDefault() == renamed) {
                TimeZone.setDefault(real);
            }
        }
    }

    @SuppressWarnings("serial") // Other threads get the real zone, so this one is never serialised.
    private static final class RenamedZone extends TimeZone {
        private final Thread login = Thread.currentThread();
        private final TimeZone real;

        RenamedZone(TimeZone real) {
            this.real = real;
        }

        @Override
        public String getID() {
            return login.equals(Thread.currentThread()) ? "UTC" : real.getID();
        }

        /** {@link TimeZone#getDefault} answers with a clone. */
        @Override
        public Object clone() {
            return login.equals(Thread.currentThread()) ? this : real.clone();
        }

        @Override
        public ZoneId toZoneId() {
            return ZoneId.of(real.getID(), ZoneId.SHORT_IDS);
        }

        @Override
        public int getOffset(int era, int year, int month, int day, int dayOfWeek, int millis) {
            return real.getOffset(era, year, month, day, dayOfWeek, millis);
        }

        @Override
        public int getRawOffset() {
            return real.getRawOffset();
        }

        @Override
        public void setRawOffset(int millis) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int getDSTSavings() {
            return real.getDSTSavings();
        }

        @Override
        public boolean useDaylightTime() {
            return real.useDaylightTime();
        }

        @Override
        public boolean inDaylightTime(Date date) {
            return real.inDaylightTime(date);
        }
    }
}

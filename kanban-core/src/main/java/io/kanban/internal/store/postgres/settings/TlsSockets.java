package io.kanban.internal.store.postgres.settings;

import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import javax.net.ssl.SSLSocket;
import org.postgresql.ssl.LibPQFactory;

/** The driver's TLS sockets, held to one version of TLS. It is public because the driver makes it by its name. */
public final class TlsSockets extends LibPQFactory {
    static final String VERSION = "kanbanTlsVersion";

    private final String version;

    public TlsSockets(Properties properties) throws SQLException {
        super(properties);
        version = Objects.requireNonNull(properties.getProperty(VERSION));
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
        socket.setEnabledProtocols(new String[] {version});
        return socket;
    }
}

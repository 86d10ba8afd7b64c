package io.kanban.cli.framework;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Catches the signals that would end the JVM. A shutdown hook could not tell Ctrl-C from TERM. */
public final class Signals {
    public enum Signal {
        HUP(1),
        INT(2),
        TERM(15);

        private final int number;

        Signal(int number) {
            this.number = number;
        }

        /** As a shell reports a process that this signal ended. */
        public int exitCode() {
            return 128 + number;
        }
    }

    private Signals() {}

    /** Does nothing unless the launcher started this JVM, which then runs this command alone. */
    public static void onEach(Consumer<Signal> handler) {
        if (LauncherInfo.script().isEmpty()) {
            return;
        }
        // By reflection, because naming sun.misc.Signal draws a warning that cannot be suppressed.
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            var accept = MethodHandles.publicLookup()
                    .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                    .bindTo(handler);
            for (Signal signal : Signal.values()) {
                Object proxy = MethodHandleProxies.asInterfaceInstance(
                        handlerType,
                        MethodHandles.dropArguments(MethodHandles.insertArguments(accept, 0, signal), 0, signalType));
                signalType
                        .getMethod("handle", signalType, handlerType)
                        .invoke(null, signalType.getConstructor(String.class).newInstance(signal.name()), proxy);
            }
        } catch (ReflectiveOperationException unsupported) {
            LoggerFactory.getLogger(Signals.class).warn("cannot catch signals; use `kanban stop`", unsupported);
        }
    }
}

package io.kanban.dispatch.internal.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class ProblemLogTest {
    private final AtomicLong now = new AtomicLong();
    private final AtomicInteger warnings = new AtomicInteger();
    private final Logger log = (Logger) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Logger.class}, (proxy, method, arguments) -> {
                warnings.addAndGet(method.getName().equals("warn") ? 1 : 0);
                return null;
            });
    private final ProblemLog complaints = new ProblemLog(log, now::get);

    @Test
    void aDayOfErrorsIsAFewDozenLines() {
        for (; now.get() < 86_400_000; now.addAndGet(1_000)) {
            complaints.raise("error at " + now);
        }
        assertEquals(32, warnings.get());
        assertTrue(complaints.problem().isPresent());
    }

    @Test
    void aProblemThatComesAndGoesIsBoundedToo() {
        for (; now.get() < 60_000; now.addAndGet(10)) {
            complaints.raise("error");
            complaints.clear("well");
        }
        assertEquals(6, warnings.get());
        assertEquals(Optional.empty(), complaints.problem());
    }
}

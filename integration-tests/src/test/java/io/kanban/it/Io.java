package io.kanban.it;

import java.util.concurrent.Callable;

/** Keeps checked exceptions out of the harness's signatures, so that it can be called from lambdas. */
public final class Io {
    private Io() {}

    public static <T> T get(Callable<T> action) {
        try {
            return action.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}

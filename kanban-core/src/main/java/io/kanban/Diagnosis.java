package io.kanban;

import java.util.List;
import java.util.Optional;

/** The result of checking a board. */
public interface Diagnosis {
    /** The worst finding: {@code healthy}, {@code warning}, {@code unusable} or {@code damaged}. */
    String status();

    /** What each check found, in the order of the checks. */
    List<Finding> findings();

    /** The findings that are neither ok nor skipped. */
    List<Finding> problems();

    /** What one check found. A check that finds several problems has several findings. */
    interface Finding {
        /** A stable name, such as {@code integrity} or {@code counters}. Later releases add checks. */
        String check();

        /** {@code ok}, {@code skipped}, {@code warning}, {@code unusable} or {@code damaged}. */
        String level();

        /** What was found, for people. */
        String message();

        /** What to do about it. */
        Optional<String> hint();
    }
}

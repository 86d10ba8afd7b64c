package io.kanban.spring;

import io.kanban.KanbanException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Reports a failed start by the board's message and hint, in place of a stack trace. */
final class KanbanFailureAnalyzer extends AbstractFailureAnalyzer<KanbanException> {
    @Override
    protected FailureAnalysis analyze(Throwable failure, KanbanException cause) {
        return new FailureAnalysis("kanban: " + cause.getMessage(), cause.hint().orElse(null), cause);
    }
}

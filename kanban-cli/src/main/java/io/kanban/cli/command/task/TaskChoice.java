package io.kanban.cli.command.task;

import io.kanban.TaskQuery;
import io.kanban.cli.command.FilterOptions;
import io.kanban.cli.framework.CommandContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The tasks that a command changes: some that are named, or the matches of a filter. */
final class TaskChoice {
    @Parameters(arity = "0..*", paramLabel = "ID", description = "Ids or keys. All of the tasks change, or none.")
    private List<String> references = new ArrayList<>();

    @Mixin
    private FilterOptions filter = new FilterOptions();

    /** The filter; empty if tasks were named. It fails unless exactly one of the two was given. */
    Optional<TaskQuery> filter() {
        filter.requireOr(!references.isEmpty());
        return filter.isSet() ? Optional.of(filter.query().build()) : Optional.empty();
    }

    List<Long> ids(CommandContext call) {
        return call.ids(references);
    }
}

package io.kanban.internal.workspace;

import java.util.Map;
import java.util.Set;

/** The variables that git gives a hook or an alias. They describe that one call, and would mislead any other. */
public final class GitVariables {
    /**
     * What {@code git rev-parse --local-env-vars} lists, as githooks(5) advises, and what a push, a rebase or a merge
     * adds. {@code GIT_CONFIG_COUNT} stays, since only users set it.
     */
    private static final Set<String> OF_ONE_CALL = Set.of(
            "GIT_ALTERNATE_OBJECT_DIRECTORIES",
            "GIT_COMMON_DIR",
            "GIT_CONFIG",
            "GIT_CONFIG_PARAMETERS",
            "GIT_DIR",
            "GIT_GRAFT_FILE",
            "GIT_IMPLICIT_WORK_TREE",
            "GIT_INDEX_FILE",
            "GIT_INTERNAL_SUPER_PREFIX",
            "GIT_NAMESPACE",
            "GIT_NO_REPLACE_OBJECTS",
            "GIT_OBJECT_DIRECTORY",
            "GIT_PREFIX",
            "GIT_QUARANTINE_PATH",
            "GIT_REFLOG_ACTION",
            "GIT_REPLACE_REF_BASE",
            "GIT_SHALLOW_FILE",
            "GIT_WORK_TREE");

    private GitVariables() {}

    public static void removeFrom(Map<String, String> environment) {
        // GIT_INDEX_FILE shows that we are in a commit hook, where git sets the date. Otherwise the user set it.
        if (environment.containsKey("GIT_INDEX_FILE")) {
            environment.remove("GIT_AUTHOR_DATE");
        }
        environment.keySet().removeAll(OF_ONE_CALL);
    }
}

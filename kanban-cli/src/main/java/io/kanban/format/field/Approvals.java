package io.kanban.format.field;

import io.kanban.Approval;

/** Reads an approval from the fields of an HTTP body or an MCP call. */
public final class Approvals {
    private Approvals() {}

    public static Approval read(RequestArguments given) {
        return (given.flag("merge") ? Approval.withMerge() : Approval.withoutMerge())
                .squash(given.flag("squash"))
                .into(given.text("into").orElse(null))
                .comment(given.text("comment").orElse(null));
    }
}

package io.kanban.cli.command.server;

import io.kanban.Board;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.OwnTask;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.field.TaskFields;
import io.kanban.format.time.Zone;
import io.kanban.mcp.McpBoardServer;
import io.kanban.mcp.McpLauncher;
import io.kanban.mcp.Permit;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = "An MCP client starts it, and talks to it on stdin and stdout until it closes stdin. Agents can"
                + " plan, claim, read, report and ask. Under the dispatcher it knows its own task and token.",
        footer = {"kanban mcp --board /srv/jobs", "kanban mcp --allow-commands"})
public final class McpCommand extends Subcommand {
    @Option(
            names = "--allow-commands",
            description =
                    "Let agents set command, shell, verify, env, cwd and workspace, and so run any program as you.")
    private boolean allowCommands;

    @Option(names = "--allow-approve", description = "Let agents approve tasks in review, and turn review off.")
    private boolean allowApprove;

    @Option(
            names = "--allow-force",
            description = "Let agents override another's claim, verification and review, and rerun done tasks.")
    private boolean allowForce;

    @Override
    public int run(CommandContext call) throws IOException, InterruptedException {
        Set<Permit> permits = EnumSet.noneOf(Permit.class);
        if (allowCommands) {
            permits.add(Permit.COMMANDS);
        }
        if (allowApprove) {
            permits.add(Permit.APPROVE);
        }
        if (allowForce) {
            permits.add(Permit.FORCE);
        }
        McpBoardServer server = new McpBoardServer(new Launcher(call), permits);
        if (call.invocation().terminal().onStdin()) {
            call.notice("waiting for an MCP client on stdin; Ctrl-D ends it");
        }
        server.serve(call.invocation().in(), line -> {
            call.out().line(line);
            call.out().flush();
        });
        return ExitCode.OK;
    }

    private record Launcher(CommandContext call) implements McpLauncher {
        @Override
        public Board board() {
            return call.boardToWrite();
        }

        @Override
        public TaskFields taskFields() {
            return new TaskFields(
                    call.invocation().directory(),
                    call.now(),
                    Zone.of(call.invocation().environment()));
        }

        @Override
        public long id(String idOrKey) {
            return call.id(idOrKey);
        }

        @Override
        public @Nullable String ownTask() {
            return OwnTask.reference(call);
        }

        @Override
        public @Nullable String ownToken(long id) {
            return OwnTask.token(call, id);
        }

        @Override
        public void refuseOnOwnTask(long id, String action) {
            OwnTask.refuse(call, id, action);
        }
    }
}

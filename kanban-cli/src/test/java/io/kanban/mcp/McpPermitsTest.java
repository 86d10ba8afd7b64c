package io.kanban.mcp;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class McpPermitsTest extends AgentTest {
    private static final Map<String, String> RUNS_THINGS = Map.of(
            "command", "['id']",
            "shell", "'id'",
            "verify", "'id'",
            "env", "{'A': '1'}",
            "cwd", "'/'",
            "workspace", "'scratch'");

    @Test
    void byDefaultNothingThatRunsCanBeSetOrSeen() throws IOException {
        long id = create(NewTask.titled("Plain"));
        long version = board.tasks().get(id).version();
        Agent agent = agent();
        String offered = agent.client.listTools().tools().stream()
                .map(tool -> tool.inputSchema().toString())
                .collect(Collectors.joining());

        RUNS_THINGS.forEach((field, value) -> {
            String member = "'" + field + "': " + value;
            assertSays(
                    agent.error("create_tasks", "{'tasks': [{'title': 'x', " + member + "}]}"),
                    field,
                    "--allow-commands");
            assertSays(agent.error("edit_task", "{'id': 1, " + member + "}"), "not_allowed");
            assertSays(agent.error("edit_task", "{'id': 1, '" + field + "': null}"), "not_allowed");
            assertSays(
                    agent.error("edit_task", "{'id': 1, '" + field.toUpperCase(Locale.ROOT) + "': " + value + "}"),
                    "unknown field");
            assertFalse(offered.contains(field + "={"), field);
        });

        assertTrue(offered.contains("title={") && !offered.contains("force") && !offered.contains("approve"));
        assertEquals(version, board.tasks().get(id).version());
        assertEquals(1, board.tasks().list(TaskQuery.all()).count());
    }

    @Test
    void byDefaultAnAgentCannotActInTheNameOfAHookOrASchedule() throws IOException {
        board.hooks().set("team", hook -> hook.on("failed").command(List.of("true")));
        board.hooks().set("app", hook -> hook.on("failed").toLane("alerts"));
        board.schedules()
                .set(
                        "nightly",
                        NewSchedule.cron("@daily")
                                .task(NewTask.titled("night").build())
                                .build());
        long own = board.hooks().test("team").id();
        long toLane = board.hooks().test("app").id();
        long plain = create(NewTask.titled("Plain"));
        Agent agent = agent();

        for (String names : List.of(
                "'lane': 'kanban.hook.team'",
                "'key': 'kanban.hook.team/msg_1'",
                "'batch': 'kanban.hook.team', 'key': 'msg_1'",
                "'batch': 'nightly@2040-01-01T00:00:00Z'",
                "'key': 'nightly@2040-01-01T00:00:00Z/publish'")) {
            assertSays(agent.error("create_tasks", "{'tasks': [{'title': 'x', " + names + "}]}"), "--allow-commands");
        }
        assertSays(agent.error("edit_task", "{'id': " + plain + ", 'lane': 'kanban.hook.team'}"), "not_allowed");
        assertSays(agent.error("edit_task", "{'id': " + own + ", 'payload': 'x'}"), "not_allowed");
        assertSays(agent.error("edit_task", "{'id': " + toLane + ", 'payload': 'x'}"), "not_allowed");
        assertSays(agent.error("move_task", "{'id': " + own + ", 'action': 'cancel'}"), "not_allowed");
        assertSays(agent.error("claim_task", "{'id': " + own + "}"), "not_allowed");
        assertSays(agent.error("claim_task", "{'lanes': ['kanban.hook.team']}"), "not_allowed");
        assertEquals(3, board.tasks().list(TaskQuery.all()).count());

        agent.call("claim_task", "{'id': " + toLane + "}");
        agent.call("create_tasks", "{'tasks': [{'title': 'x', 'batch': 'other@2040-01-01T00:00:00Z'}]}");
        agent("--allow-commands").call("move_task", "{'id': " + own + ", 'action': 'cancel'}");
    }

    @Test
    void eachFlagAllowsItsOwnThingOnly() throws IOException {
        long reviewed = create(NewTask.titled("Reviewed").review(true));
        long held = create(NewTask.titled("Held"));
        board.claims()
                .complete(board.claims().claim(ClaimRequest.any()).orElseThrow().ref(), null);
        board.claims().claimTask(held, ClaimRequest.any());
        String approve = "{'id': 1, 'action': 'approve'}";
        String force = "{'id': 2, 'force': true}";

        Agent commands = agent("--allow-commands");
        commands.call("create_tasks", "{'tasks': [{'shell': 'make', 'cwd': 'src', 'review': true}]}");
        assertEquals(
                Optional.of(folder.resolve("src").toString()),
                board.tasks().get(3).cwd());
        assertSays(commands.error("move_task", approve), "--allow-approve");
        assertSays(commands.error("edit_task", "{'id': 3, 'review': false}"), "--allow-approve");
        assertSays(commands.error("edit_task", "{'id': 3, 'review': null}"), "--allow-approve");
        assertSays(commands.error("complete_task", force), "--allow-force");
        assertSays(commands.error("complete_task", "{'id': 1}"), "wrong_status");

        agent("--allow-approve").call("move_task", approve);
        agent("--allow-force").call("complete_task", force);
        assertEquals(List.of(TaskStatus.DONE, TaskStatus.DONE), List.of(status(reviewed), status(held)));
    }

    @Test
    void aWorkerKnowsItsTaskAndCannotJudgeIt() throws IOException {
        long own = create(NewTask.titled("Mine").review(true));
        long other = create(NewTask.titled("Theirs"));
        String token = board.claims().claimTask(own, ClaimRequest.any()).token();
        board.claims().claimTask(other, ClaimRequest.any());
        shell = shell.with("KANBAN_TASK", Long.toString(own)).with("KANBAN_TOKEN", token);
        Agent agent = agent("--allow-approve", "--allow-force");

        assertSays(agent.client.getServerInstructions(), "task " + own);
        assertEquals("Mine", agent.call("get_task", "{}").get("title"));
        assertSays(agent.error("complete_task", "{'id': 2}"), "token_required");
        assertSays(agent.error("complete_task", "{'force': true}"), "own_task");
        assertEquals("review", agent.call("complete_task", "{'result': 'ok'}").get("status"));
        assertSays(agent.error("move_task", "{'id': 1, 'action': 'approve'}"), "own_task");
    }

    @Test
    void aDependencyOnAReviewIsLoosenedOnlyByAnApprover() throws IOException {
        long between = create(
                NewTask.titled("Between").after(create(NewTask.titled("Gate").review(true))));
        long deploy = create(NewTask.titled("Deploy").after(between).after(create(NewTask.titled("Plain"))));
        Agent agent = agent();
        assertSays(agent.error("edit_task", "{'id': 4, 'unlink': 2}"), "--allow-approve");
        assertSays(agent.error("edit_task", "{'id': 4, 'after_any': [2]}"), "--allow-approve");
        assertSays(agent.error("edit_task", "{'id': 4, 'after_any': '3 2'}"), "--allow-approve");
        create(NewTask.titled("Gate").batch("b").key("gate").review(true));
        create(NewTask.titled("Behind").batch("b").after("gate"));
        assertSays(agent.error("edit_task", "{'id': 6, 'after_any': ['gate']}"), "--allow-approve");
        assertSays(agent.error("edit_task", "{'id': 4, 'after': null}"), "unlink");
        agent.call("edit_task", "{'id': 4, 'unlink': 3}");
        agent("--allow-approve").call("edit_task", "{'id': 4, 'unlink': 2}");
        assertEquals(TaskStatus.READY, status(deploy));
    }
}

package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Event;
import io.kanban.EventKinds;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Json;
import io.kanban.it.Programs;
import io.kanban.it.Sandbox;
import io.kanban.it.storage.Proof;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Flows that charge, wait for a signal, fan out and gather, while their workers and dispatchers are killed at random.
 * Half are scripts under the dispatcher, and half run in a library worker. With {@code -Dproof=long} there are 10,000, half
 * on each database.
 */
@Tag("extended")
class FlowProofIT {
    private static final int PRINTERS = 2;

    /** It calls the HTTP API, because a JVM for each command would make the long form take a day. */
    private static final String SCRIPT = """
            set -e -o pipefail
            get() { curl -fsS --noproxy '*' -H "Authorization: Bearer $API_TOKEN" "$API/tasks/$KANBAN_TASK/$1" "${@:2}"; }
            post() { get "$1" -H 'Content-Type: application/json' -d "{\\"token\\": \\"$KANBAN_TOKEN\\", $2}"; }
            field() { [[ $reply =~ \\"$1\\":\\"([^\\"]*) ]]; value=${BASH_REMATCH[1]}; }
            await() { reply=$(post await "$1"); [[ $reply != *suspended* ]] || sleep 600; }

            reply=$(post steps '"name": "charge"')
            if [[ $reply == *'"replayed":true'* ]]; then field output; else
              field key
              echo "$KANBAN_TASK $KANBAN_ATTEMPT $value" >> charges
              post steps/complete "\\"name\\": \\"charge\\", \\"output\\": \\"$value\\""
            fi
            receipt=$value
            await '"signal": "shipped"'
            field payload
            for part in a b; do
              post subtasks '"tasks": [{"resources": ["printer"], "max_attempts": 1000, "backoff": 0, "shell": "printf '$part' > $KANBAN_RESULT_FILE"}]'
            done
            await '"subtasks": true'
            parts=$(get subtasks | grep -o '"result":"[ab]"' | cut -c11 | tr -d '\\n')
            printf %s "$receipt $value $parts" > "$KANBAN_RESULT_FILE"
            """;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(Long.getLong("proof.seed", 1));
    private final int flows = Proof.times(6, 5_000);
    private final Map<String, String> environment = new HashMap<>();
    private Board board;

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void killsRepeatNoStoredStepDoubleNoSubtaskAndLoseNoWakeUp(String database) throws IOException {
        Programs.require("curl");
        environment.put(
                "KANBAN_BOARD",
                database.equals("file")
                        ? sandbox.board().toString()
                        : PostgresCluster.shared().newBoardUrl());
        if (!database.equals("file")) {
            environment.put("KANBAN_STATE_DIR", sandbox.board().toString());
        }
        try (Board opened = Kanban.at(environment.get("KANBAN_BOARD"))
                .environment(environment)
                .openOrCreate()) {
            board = opened;
            board.lanes().setResource("printer", PRINTERS);
            // Processes start side by side, since starting them is much of the short form's time.
            Background worker = startWorker();
            Json server = Json.parse(start(sandbox.kanban("serve", "--json", "--port", "0"))
                    .awaitOutput("\"token\"")
                    .out());
            environment.put("API", server.get("url").text() + "/api/v1");
            environment.put("API_TOKEN", server.get("token").text());
            String kills = runUnderKills(worker);
            assertFlowsAreWhole();
            assertLimitWasKept();
            assertEquals(List.of(), board.maintenance().doctor().problems());
            Proof.report(flows + " flows on " + database + ", with " + kills + " killed");
        }
    }

    /** Flows are added as earlier ones end, and each gets its signal before, during or after its first run. */
    private String runUnderKills(Background firstWorker) throws IOException {
        Path script = sandbox.write("flow.bash", SCRIPT);
        Background dispatcher = startDispatcher();
        Background worker = firstWorker;
        List<Long> unsignalled = new ArrayList<>();
        int scripts = 0;
        int restarts = 0;
        long restartAt = Proof.times(3, 10);
        for (int added = 0; done() < 3L * flows; ) {
            for (; added < flows && 3L * added - done() < 36; added++) {
                NewTask.Builder flow = NewTask.titled("order")
                        .cwd(sandbox.dir())
                        .maxAttempts(1_000)
                        .backoff(Duration.ZERO);
                unsignalled.add(board.tasks()
                        .create((added % 2 == 0 ? flow : flow.command(List.of("bash", script.toString()))).build())
                        .id());
            }
            long seen = progress();
            if (!unsignalled.isEmpty()) {
                long id = unsignalled.remove(random.nextInt(unsignalled.size()));
                board.tasks().signal(id, "shipped", "parcel-" + id);
            }
            scripts += random.nextInt(3) == 0 ? killSomeScript() : 0;
            if (done() >= restartAt) {
                restartAt = done() + Proof.times(30, 200 + random.nextInt(1_000));
                dispatcher.kill();
                worker.kill();
                restarts++;
                worker = startWorker();
                dispatcher = startDispatcher();
            }
            DispatchTestBase.eventually()
                    .until(() -> progress() > seen + 2 || done() == 3L * flows || (!unsignalled.isEmpty() && isIdle()));
        }
        DispatchTestBase.eventually()
                .until(() -> BoardInternals.of(board).supervision().holding().isEmpty());
        return scripts + " scripts, " + restarts + " dispatchers and " + restarts + " library workers";
    }

    private Background startWorker() {
        return start(sandbox.java(FlowWorker.class));
    }

    private Background startDispatcher() {
        return start(sandbox.kanban("dispatch", "--workers=4", "--crash-grace=0"))
                .awaitOutput("dispatching");
    }

    private Background start(Command command) {
        environment.forEach(command::env);
        return command.start();
    }

    private long done() {
        return board.stats().counts().get(TaskStatus.DONE);
    }

    private long progress() {
        return board.events().latestId();
    }

    private boolean isIdle() {
        Map<TaskStatus, Long> counts = board.stats().counts();
        return counts.get(TaskStatus.READY) + counts.get(TaskStatus.RUNNING) == 0;
    }

    private int killSomeScript() throws IOException {
        Path directory = BoardInternals.of(board).boardLocation().runState();
        List<Long> ids = RunFile.runIds(directory);
        Optional<ProcessIdentity> worker = ids.isEmpty()
                ? Optional.empty()
                : RunFile.of(directory, ids.get(random.nextInt(ids.size())))
                        .read()
                        .map(RunFile.Contents::current)
                        .filter(phase -> phase.exit() == null)
                        .map(RunFile.Phase::worker);
        worker.ifPresent(process -> Processes.signal(process, true));
        return worker.isPresent() ? 1 : 0;
    }

    private void assertFlowsAreWhole() throws IOException {
        Map<String, List<String[]>> charges = Files.readAllLines(sandbox.dir().resolve("charges")).stream()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.groupingBy(charge -> charge[0]));
        assertEquals(flows, charges.size());
        assertEquals(3L * flows, board.tasks().list(TaskQuery.builder().build()).count(), "a subtask was doubled");
        charges.forEach((task, tries) -> {
            long id = Long.parseLong(task);
            List<Event> stored = board.events()
                    .ofTask(id, 0)
                    .filter(event -> event.kind().equals(EventKinds.STEP))
                    .toList();
            assertEquals(1, stored.size());
            int storingRun = board.tasks().runs(id).stream()
                    .filter(run -> run.id() == stored.get(0).runId().orElseThrow())
                    .findFirst()
                    .orElseThrow()
                    .number();
            for (String[] charge : tries) {
                assertTrue(Integer.parseInt(charge[1]) <= storingRun, "task " + id + " ran a stored step again");
                assertEquals(
                        Optional.of(charge[2] + " parcel-" + id + " ab"),
                        board.tasks().get(id).result());
            }
        });
    }

    private void assertLimitWasKept() {
        TreeMap<Instant, Integer> changes = new TreeMap<>();
        board.tasks()
                .list(TaskQuery.builder().build())
                .filter(task -> task.spawner().isPresent())
                .flatMap(task -> board.tasks().runs(task.id()).stream())
                .forEach(run -> {
                    changes.merge(run.startedAt(), 1, Integer::sum);
                    changes.merge(run.endedAt().orElseThrow(), -1, Integer::sum);
                });
        int open = 0;
        for (Map.Entry<Instant, Integer> change : changes.entrySet()) {
            open += change.getValue();
            assertTrue(open <= PRINTERS, open + " runs had a printer at " + change.getKey());
        }
    }
}

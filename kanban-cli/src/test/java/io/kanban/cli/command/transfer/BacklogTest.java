package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Comment;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.Result;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a backlog's import does on a board. {@link ExportsOfOtherToolsTest} has the tools' shapes. */
class BacklogTest extends TransferTest {
    private static final String SHEET = """
            Task,Description,Status,Priority,Assignee,Due date
            Paint the door,In green,To Do,High,ann,2027-01-05
            Buy brushes,,In Progress,Low,,
            Buy brushes,Wide ones,Mulling,,,
            Sand the door,,Done,Medium,bob,03/04/2027
            """;

    @Test
    void aSheetKeepsEveryCellAndIsImportedOnce() throws IOException {
        Result first = importText("s.csv", SHEET).ok().says("'Assignee', 'Due date'", "went to triage: 'Mulling'");

        assertEquals(2, first.err().lines().count());
        assertEquals(
                List.of(TaskStatus.READY, TaskStatus.READY, TaskStatus.TRIAGE, TaskStatus.DONE),
                tasks().stream().map(Task::status).toList());
        Task paint = tasks().get(0);
        assertEquals(Optional.of("In green"), paint.body());
        assertEquals(Optional.of("{\"Assignee\":\"ann\",\"Due date\":\"2027-01-05\"}"), paint.payload());
        assertEquals(Optional.empty(), paint.notBefore());
        assertTrue(paint.priority() > tasks().get(1).priority());

        String edited = SHEET.replace("In green,To Do", "In red,Done").replace("date\n", "date\nClean up,,,,,\n");
        importText("copy of s.csv", edited).ok().prints("imported 1 task; 4 keys existed");
    }

    @Test
    void commentsAndLinksReachTheBoardAndALaterExportFindsEarlierCards() throws IOException {
        String header = "Summary,Issue key,Status,Comment,Inward issue link (Blocks),Inward issue link (Blocks)\n";
        importText("1.csv", header + "Fix,W-1,To Do,05/Jan/27 10:00 AM;ann;At 9;30 too,,\nNo,W-2,Won't Do,,,\n")
                .ok();
        importText("2.csv", header + "Ship,W-3,Open,,W-1,W-9\nTell,W-4,Open,,W-2,\n")
                .ok()
                .says("neither in the file nor on the board: 'W-9'");

        Comment comment = board.tasks().comments(task("W-1").id()).get(0);
        assertEquals(
                List.of("ann", "At 9;30 too", Instant.parse("2027-01-05T10:00:00Z")),
                List.of(comment.author(), comment.text(), comment.createdAt()));
        assertEquals(List.of(task("W-1").id()), task("W-3").after());
        assertTrue(task("W-3").payload().orElseThrow().contains("W-9"));
        assertEquals(TaskStatus.READY, task("W-4").status());
    }

    @Test
    void mapSettlesWhatTheNamesDoNot() throws IOException {
        String sheet = "Was;Wer;Nr;Stufe;Geheim;Timout\nStreichen;maler;7;1;x;y\n";
        importText("s.csv", sheet).fails(2, "--map 'NAME=title'");
        importText("s.csv", sheet, "--map", "Was=title").fails(2, "did you mean timeout?", "'Timout=keep'");
        importText("s.csv", sheet, "--map", "Was=titel").fails(2, "did you mean title?");
        importText("s.csv", SHEET, "--map", "Asignee=lane").fails(2, "no column 'Asignee'; did you mean Assignee?");
        Result mapped = importText(
                "s.csv",
                sheet,
                "--map=Was=title",
                "--map=Wer=lane",
                "--map=Nr=key",
                "--map=Stufe=rank",
                "--map=Geheim=ignore",
                "--map=Timout=keep");

        assertEquals("", mapped.ok().err());
        Task task = task("#7");
        assertEquals(
                List.of("Streichen", "maler", 1, Optional.of("{\"Timout\":\"y\"}")),
                List.of(task.title(), task.lane(), task.priority(), task.payload()));
    }

    @Test
    void whereAnUnknownNameIsAMistakeItIsRefused() throws IOException {
        String commands = "Name,shell,Owner\nBuild,make,ann\n";
        importText("c.csv", commands).fails(2, "unknown column 'Name'", "--map");
        importText("c.csv", commands, "--map=Name=title", "--map=Owner=keep").fails(2, "holds commands");
        importText("o.jsonl", "{\"title\":\"a\",\"colour\":\"red\"}").fails(2, "unknown field 'colour'");
        importText("o.jsonl", "{\"title\":\"a\",\"lane\":\"b\",\"notes\":\"c\"}")
                .fails(2, "did you mean body?");
        importText("l.jsonl", "{\"name\":\"a\"}\n".repeat(200) + "{\"name\":\"b\",\"run\":\"c\"}")
                .fails(2, "line 201", "is a command");
        importText("n.csv", "Task,Prority\na,High").fails(2, "did you mean priority?");
        importText("t.csv", "Task,Hours\na,1\nTotal,1").fails(2, "line 3", "totals");
        importText("e.csv", "Task,Description\n,b").fails(2, "line 2", "no title");
        importText("w.csv", "Task,Owner\na, b,ann").fails(2, "line 2", "cell 3");
        importText("d.csv", "Task,Not before\na,03/04/2027").fails(2, "line 2", "ambiguous");
        importText("r.csv", "Shop\nRun\nCook\n").fails(2, "line 1", "needs a header");
        importText("h.csv", "Summary,Issue key\n").ok().says("no tasks");
        assertEquals(List.of(), tasks());

        importText("c.csv", commands, "--map=Name=title", "--map=Owner=ignore").ok();
        assertEquals(List.of("sh", "-c", "make"), tasks().get(0).command());
    }

    @Test
    void aTrackersWordsNeverControlWhatRuns() throws IOException {
        importText("a.csv", "title,type\nCrash,Bug\n").ok();
        importText("b.csv", "Task,Commit,Env,Resources,Workspace,Version\nLeak,1a2b,prod,Ann,Shop,2.0\n")
                .ok();
        importText("c.csv", "title,type\nMail,email\n").ok();

        assertEquals(
                List.of(Optional.empty(), Optional.empty(), Optional.of("email")),
                tasks().stream().map(Task::type).toList());
        assertEquals(
                Optional.of("{\"Commit\":\"1a2b\",\"Env\":\"prod\",\"Resources\":\"Ann\",\"Workspace\":\"Shop\","
                        + "\"Version\":\"2.0\"}"),
                tasks().get(1).payload());
    }

    @Test
    void theSignOfABacklogMayComeFarDown() throws IOException {
        importText("s.csv", "title,status\n" + "a,done\n".repeat(150) + "b,Doing\n", "--dry-run")
                .ok()
                .prints("KEY", "would import 151 tasks");
    }

    @Test
    void aWrapperMayBeLongerThanARow() throws IOException {
        String moves = ("{'type':'updateCard','data':{'old':'" + "x".repeat(900_000) + "'}},").repeat(10);
        String export = ("{'name':'Shop','limits':{'cards':{'most':[1]}},'actions':[" + moves
                        + "{'type':'commentCard','data':{'text':'Seen','card':{'id':'c9'}}}],"
                        + "'cards':[{'id':'c1','name':'A','idList':'l'},{'id':'c9','name':'B','idList':'l'}],"
                        + "'lists':[{'id':'l','name':'Done'}],'labels':[]}")
                .replace('\'', '"');
        importText("cut.json", export.substring(0, 8_900_000)).fails(2, "not valid JSON");
        importText("board.json", export + "\n{\"data\":{\"items\":[{\"name\":\"Next page\"}]}}")
                .ok()
                .prints("imported 3 tasks");

        assertEquals(TaskStatus.DONE, task("c9").status());
        assertEquals("Seen", board.tasks().comments(task("c9").id()).get(0).text());
    }

    @Test
    void aCardsOwnPayloadIsNotChanged() throws IOException {
        importText("s.csv", "key,title,payload,Owner\nk,a,in.txt,ann\n").ok();

        assertEquals(Optional.of("in.txt"), task("k").payload());
        assertEquals(
                "{\"Owner\":\"ann\"}",
                board.tasks().comments(task("k").id()).get(0).text());
    }
}

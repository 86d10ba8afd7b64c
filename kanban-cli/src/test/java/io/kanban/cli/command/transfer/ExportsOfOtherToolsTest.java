package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.format.file.TextSource;
import io.kanban.format.time.Zone;
import io.kanban.internal.model.Definition;
import io.kanban.internal.spi.ImportRow;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Made-up cards in the shapes that other tools export. Each is expected as its key, title, status and priority, and
 * then its labels, parents, body and comments.
 */
class ExportsOfOtherToolsTest {
    @TempDir
    Path folder;

    private final List<ImportRow> rows = new ArrayList<>();
    private String notices = "";

    @Test
    void jiraCsv() throws IOException {
        read("""
                Summary,Issue key,Issue id,Status,Status Category,Resolution,Priority,Created,Labels,Labels,Description,Comment,Outward issue link (Blocks),Sprint,Sprint
                Log in,W-1,101,Fettling,In Progress,,Highest,05/Jan/27 9:30 PM,a,b,"One
                title
                - [ ] two",06/Jan/27 1:00 AM;ann;x;y,W-2,S1,S2
                Ship,W-2,102,In Review,,,High (P3),03/04/2027 10:00,,,,,,,
                Drop,W-3,103,Closed,Done,Won't Do,Trivial,,,,,,,,
                """, """
                W-1|Log in|todo|2 [a, b] "One/title/- [ ] two" ann:x;y
                W-2|Ship|review|1 {W-1=true}
                W-3|Drop|cancelled|-2
                """);
        assertEquals(Instant.parse("2027-01-05T21:30:00Z"), rows.get(0).past().createdAt());
        assertKept(0, "\"Sprint\":[\"S1\",\"S2\"]", "Fettling");
        assertKept(1, "03/04/2027 10:00");
        assertTrue(
                notices.contains("ambiguous or not known were left as text in the payload, from 'Created'"), notices);
    }

    @Test
    void jiraApi() throws IOException {
        readJson("""
                {'total':2,'issues':[{'id':'1','key':'W-1','fields':{'summary':'Log in','priority':{'name':'Low'},
                  'status':{'name':'Odd','statusCategory':{'name':'Done'}},'created':'2027-01-05T09:30:00.000+0100',
                  'issuelinks':[{'type':{'name':'Blocks'},'outwardIssue':{'key':'W-2'}}]}},
                 {'id':'2','key':'W-2','fields':{'summary':'Ship','status':{'name':'To Do'},'labels':['a'],
                  'description':{'type':'doc','content':[{'type':'paragraph','content':[{'type':'text','text':'A '},{'type':'text','text':'b'}]},{'type':'paragraph','content':[{'type':'text','text':'c'}]}]},
                  'comment':{'comments':[{'author':{'displayName':'Ann'},'body':'Hm'}]},
                  'issuelinks':[{'type':{'name':'Blocks'},'inwardIssue':{'key':'W-1'}},{'type':{'name':'Relates'},'inwardIssue':{'key':'W-7'}}]}}]}
                """, """
                W-1|Log in|done|-1
                W-2|Ship|todo|0 [a] {W-1=true} "A b/c" Ann:Hm
                """);
    }

    @Test
    void gitHub() throws IOException {
        readJson("""
                [{'id':'I_k1','number':4,'title':'Crash','body':'Boom','state':'OPEN','closed':false,'closedAt':null,'labels':[{'name':'a, b','color':'f00'}],
                  'comments':[{'author':{'login':'ann'},'body':'Same','createdAt':'2027-01-05T09:30:00Z'}],'url':'https://example.com/o/r/issues/4'},
                 {'id':77,'number':5,'title':'Old','state':'closed','state_reason':'not_planned','comments':2,'type':{'name':'Bug'},
                  'url':'https://api.example.com/repos/o/r/issues/5','html_url':'https://example.com/o/r/issues/5'}]
                """, """
                o/r#4|Crash|todo|0 [a, b] "Boom" ann:Same
                o/r#5|Old|cancelled|0
                """);
        assertKept(1, "\"comments\":2");
    }

    @Test
    void gitLab() throws IOException {
        read("""
                Title,Description,Issue ID,URL,State,Author,Created At (UTC),Closed At (UTC),Labels
                Crash,Boom,4,https://example.com/g/s/p/-/issues/4,Closed,Ann,2027-01-05 09:30:00,2027-01-06 10:00:00,"a,to::do"
                """, """
                g/s/p#4|Crash|done|0 [a, to::do] "Boom"
                """);
        assertEquals(Instant.parse("2027-01-06T10:00:00Z"), rows.get(0).past().finishedAt());
    }

    @Test
    void linear() throws IOException {
        read("""
                ID,Team,Title,Status,Priority,Labels,Created,Completed,Canceled,Archived,UUID,Blocked by
                E-1,Eng,Search,Backlog,Urgent,"a, b",Tue May 14 2024 08:53:33 GMT+0200 (Central European Summer Time),,,,u-1,"E-2, E-3"
                E-2,Eng,Index,Done,No priority,,,2024-05-23T16:06:19Z,,2024-06-23T16:06:19Z,u-2,
                E-3,Eng,Old,Canceled,Low,,,,2024-05-23T16:06:19Z,,u-3,
                """, """
                E-1|Search|todo|2 [a, b] {E-2=true, E-3=false}
                E-2|Index|done|0
                E-3|Old|cancelled|-1
                """);
        assertEquals(Instant.parse("2024-05-14T06:53:33Z"), rows.get(0).past().createdAt());
        assertTrue(rows.get(1).past().archived());
    }

    @Test
    void trello() throws IOException {
        readJson("""
                {'id':'b1','name':'Home','desc':'','closed':false,
                 'actions':[{'type':'commentCard','date':'2027-02-01T11:00:00.000Z','data':{'text':'Begun','card':{'id':'c1'}},'memberCreator':{'username':'ann'}}],
                 'cards':[{'id':'c1','name':'Paint','desc':'White','idList':'l1','closed':false,'dueComplete':false,'labels':[{'name':'','color':'green'}]},
                  {'id':'c2','name':'Tap','idList':'l2','closed':false},{'id':'c3','name':'Gone','idList':'l1','closed':true},{'id':'c4','name':'Rug','idList':'l3'}],
                 'lists':[{'id':'l1','name':'Doing'},{'id':'l2','name':'Done 🎉'},{'id':'l3','name':'Hall'}],
                 'checklists':[{'idCard':'c1','checkItems':[{'name':'Sand'}]}]}
                """, """
                c1|Paint|todo|0 [green] "White" ann:Begun
                c2|Tap|done|0
                c3|Gone|cancelled|0
                c4|Rug|triage|0
                """);
        assertKept(0, "Sand");
    }

    @Test
    void asana() throws IOException {
        read("""
                Task ID,Created At,Completed At,Name,Section/Column,Start Date,Tags,Notes,Parent task,Blocked By (Dependencies)
                1200000000001,2027-03-01,2027-03-05,"Order, pay",Kitchen,,,,,
                1200000000002,2027-03-01,,Lay tiles,Kitchen,2030-01-01,"a,b",Grey,,"Order, pay"
                1200000000003,2027-03-01,,,Done,,,,Lay tiles,1200000000002
                """, """
                #1200000000001|Order, pay|done|0
                #1200000000002|Lay tiles|todo|0 [a, b] {#1200000000001=true} "Grey"
                #1200000000003|#1200000000003|done|0 {#1200000000002=true}
                """);
        assertEquals(null, Definition.of(rows.get(1).task()).notBefore);
    }

    @Test
    void todoist() throws IOException {
        read("""
                TYPE,CONTENT,DESCRIPTION,PRIORITY,INDENT,AUTHOR,DATE
                meta,view_style=list,,,,,
                section,Garden,,,,,
                task,Repot @out,Basil,1,1,Ann (1),every day
                note,Peat-free,,,,,
                ,,,,,,
                task,Rake,,4,2,,
                """, """
                repot-out-*|Repot @out|todo|1 [out] "Basil" import:Peat-free
                rake-*|Rake|todo|-2
                """);
        assertKept(1, "Garden");
    }

    @Test
    void taskwarrior() throws IOException {
        readJson("""
                [{'id':1,'description':'Buy a bike','entry':'20270901T080000Z','status':'waiting','wait':'20271001T000000Z','uuid':'u-1','tags':['a'],'priority':'H','depends':'u-2,u-3','annotations':[{'entry':'20270902T090000Z','description':'Size?'}]},
                {'id':0,'description':'Measure','end':'20270903T100000Z','status':'completed','uuid':'u-2'},
                {'id':0,'description':'Ask','status':'deleted','uuid':'u-3'}]
                """, """
                u-1|Buy a bike|todo|1 [a] {u-2=true, u-3=false} import:Size?
                u-2|Measure|done|0
                u-3|Ask|cancelled|0
                """);
        assertEquals(
                Instant.parse("2027-10-01T00:00:00Z").toEpochMilli(),
                Definition.of(rows.get(0).task()).notBefore);
    }

    @Test
    void beads() throws IOException {
        readJson("""
                {'id':'b-1','title':'Cache','description':'Prices','design':'LRU','status':'in_progress','priority':0,'created_by':'ann','dependencies':[{'issue_id':'b-1','depends_on_id':'b-2','type':'blocks'},{'issue_id':'b-1','depends_on_id':'b-3','type':'parent-child'}]}
                {'id':'b-2','title':'Measure','status':'closed','priority':3,'comments':[{'id':1,'author':'ann','text':'Slow','created_at':'2027-01-02T09:04:28.123456789+01:00'}]}
                {'id':'b-3','title':'Faster','status':'open','priority':2,'issue_type':'epic'}
                """, """
                b-1|Cache|todo|2 {b-2=true} "Prices"
                b-2|Measure|done|-1 ann:Slow
                b-3|Faster|todo|0
                """);
        assertKept(0, "LRU", "parent-child");
    }

    @Test
    void taskMasterClickUpAndAzure() throws IOException {
        readJson("""
                {'master':{'tasks':[{'id':1,'title':'Set up','status':'done','dependencies':[]},
                 {'id':2,'title':'Log in','status':'pending','priority':'high','dependencies':[1],'details':'JWT'}],'metadata':{}}}
                """, """
                set-up-*|Set up|done|0
                log-in-*|Log in|todo|1 {set-up-*=true} "JWT"
                """);
        read("""
                Task ID,Task Name,Task Content,Status,Date Created,Priority,Tags,List Name
                ab1,Draft,Outline,in progress,1709280000000,1,"[blog, seo]",Content
                """, """
                ab1|Draft|todo|1 [blog, seo] "Outline"
                """);
        read("""
                ID,Work Item Type,Title 1,Title 2,State,Tags,Created Date
                3,Epic,Orders,,Active,a; b,8/28/2026 9:00 AM
                4,Task,,Prices,Removed,,8/28/2026 9:00 AM
                """, """
                #3-*|Orders|todo|0 [a, b]
                #4-*|Prices|cancelled|0
                """);
    }

    @Test
    void tablesTypedByHand() throws IOException {
        read("""
                Moving house

                | # | Name | Task | Done? | Depends on | Late |
                |---|---|---|---|---|---|
                | 1 | Ann | Pack | ✓ | - | no |
                | 2 | Bob | Load | | #1 | |
                | 3 | | | FALSE | | |
                """, """
                pack-*|Pack|done|0
                load-*|Load|todo|0 {pack-*=true}
                """);
        read("title;priority;Notes\nA;50;\nB;1;\n", "a-*|A|todo|50\nb-*|B|todo|1\n");
        read("title,priority,lane,Notes\nA,5,x,\n", "a-*|A|todo|5\n");
        read("id,title,labels,labels\nT-1,A,x,y\n", "T-1|A|todo|0 [x, y]\n");
        read("shell,labels,labels\nA,x,\"y, z\"\n", "null|A|todo|0 [x, y, z]\n");
        read("ID,Ｔask,Status\nn/a,A,ｄone\nn/a,B,1\n", "a-*|A|done|0\nb-*|B|triage|0\n");
        read("Task,Done\nA,nearly\nB,no\n", "a-*|A|triage|0\nb-*|B|todo|0\n");
        read("Task,Notes\nA,\"x\ntasks:\n  y\"\n", "a-*|A|todo|0 \"x/tasks:/  y\"\n");
        read("Task,Status\nRun,Review\nCook,\n", "run-*|Run|review|0\ncook-*|Cook|todo|0\n");
        read("Todo\nRun\nCook\n", "run-*|Run|todo|0\ncook-*|Cook|todo|0\n");
        read("Todo\nMilk, eggs\n", "milk-eggs-*|Milk, eggs|todo|0\n");
    }

    @Test
    void aChecklist() throws IOException {
        read("""
                # Moving

                - [ ] Pack
                  Books first.

                  Then plates.
                  * [X] Find boxes
                - [a link](https://example.com)
                ```
                - [ ] only an example
                ```
                1. [-] Sell the piano
                """, """
                pack-*|Pack|todo|0 "Books first.//Then plates."
                find-boxes-*|Find boxes|done|0
                sell-the-piano-*|Sell the piano|cancelled|0
                """);
        assertTrue(notices.contains("skipped 1 list item without a box at the start, from line 8"), notices);
    }

    @Test
    void aTableOfOurOwnRowsKeepsItsMeaning() throws IOException {
        read("title\n- [ ] Pack\n", "null|- [ ] Pack|todo|0\n");
        read("Task,Notes\ntitle,priority\nA,1\n", "null|A|todo|1\n");
        read("\ntitle,body\nA,\"x\ntasks:\n  y\"\n", "null|A|todo|0 \"x/tasks:/  y\"\n");
        readJson("{'command':['a'],'payload':{'items':[{'title':'b'}]}}", "null|a|todo|0\n");
        read("Tasks, final\ntitle\nA\n", "null|A|todo|0\n");
        read("run\nmake a, b\n", "null|make a, b|todo|0\n");
        read("tasks:\ntitle,status\nA,To Do\n", "null|A|todo|0\n");
    }

    private void readJson(String file, String expected) throws IOException {
        read(file.replace('\'', '"'), expected);
    }

    private void read(String file, String expected) throws IOException {
        ImportOptions options = new ImportOptions(null, null, null, folder, folder, Zone.UTC);
        rows.clear();
        try (TaskSource source =
                new TextSource(new ByteArrayInputStream(file.getBytes(StandardCharsets.UTF_8)), "-", options)) {
            notices = source.check(() -> {}).notices().toString();
            source.rows(Instant.EPOCH, () -> {}).forEach(rows::add);
        }
        StringBuilder actual = new StringBuilder();
        rows.forEach(row -> actual.append(described(row)).append('\n'));
        assertEquals(expected, actual.toString().replaceAll("-[0-9a-f]{8}\\b", "-*"));
    }

    private static String described(ImportRow row) {
        Definition task = Definition.of(row.task());
        StringBuilder text =
                new StringBuilder(task.key + "|" + task.title + "|" + row.askedStatus() + "|" + task.priority);
        text.append(task.labels.isEmpty() ? "" : " " + task.labels);
        text.append(task.parents.equals(Map.of()) ? "" : " " + task.parents);
        text.append(task.body == null ? "" : " \"" + task.body.replace('\n', '/') + "\"");
        if (row.past() != null) {
            row.past().history().comments().forEach(said -> text.append(" " + said.author() + ":" + said.text()));
        }
        return text.toString();
    }

    private void assertKept(int row, String... parts) {
        String payload = String.valueOf(Definition.of(rows.get(row).task()).payload);
        for (String part : parts) {
            assertTrue(payload.contains(part), payload);
        }
    }
}

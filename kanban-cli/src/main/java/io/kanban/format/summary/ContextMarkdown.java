package io.kanban.format.summary;

import io.kanban.Attachment;
import io.kanban.Comment;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskFlow;
import io.kanban.TaskStatus;
import io.kanban.format.json.Json;
import io.kanban.format.text.FlowText;
import io.kanban.format.text.SafeText;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A task's context as Markdown. Text that others wrote goes in code fences, so that it cannot pose as a heading. */
final class ContextMarkdown {
    private final ContextDocument.Facts facts;
    private final SizeBudget budget;
    private final StringBuilder page = new StringBuilder();

    ContextMarkdown(ContextDocument.Facts facts, SizeBudget budget) {
        this.facts = facts;
        this.budget = budget;
    }

    String render() {
        Task task = facts.task();
        page.append("# Task " + task.id() + ": " + SafeText.line(budget.title(task.title())) + "\n");
        paragraph("Status: " + task.status() + ". Lane: " + SafeText.line(task.lane()) + ". Attempts used: "
                + task.attempts() + " of " + task.maxAttempts() + "."
                + (task.review() ? " Its result will be reviewed." : ""));
        task.spawner().ifPresent(spawner -> paragraph("It is a subtask of task " + spawner + "."));
        facts.flow()
                .progress()
                .ifPresent(progress -> paragraph("Progress: " + SafeText.line(budget.title(progress.toString()))));
        task.body().ifPresent(body -> paragraph(SafeText.block(budget.own(body)).stripTrailing()));
        section(
                "Changes requested",
                facts.changeRequests(),
                facts.changeRequests().size(),
                this::comment);
        section("Answers", facts.answers(), facts.answers().size(), this::comment);
        task.payload().ifPresent(payload -> fenced("## Payload", budget.own(payload)));
        task.verify().ifPresent(verify -> fenced("## This must exit 0 afterwards", budget.text(verify)));
        task.result().ifPresent(result -> fenced("## Result so far", budget.text(result)));
        task.lastError()
                .filter(error ->
                        facts.runs().stream().noneMatch(run -> run.error().equals(task.lastError())))
                .ifPresent(error -> fenced(
                        task.status() == TaskStatus.BLOCKED ? "## Blocked" : "## Last error", budget.ending(error)));
        section("Parents", facts.parents(), facts.parentCount(), this::parent);
        section("Subtasks", facts.subtasks(), facts.subtaskCount(), this::parent);
        TaskFlow flow = facts.flow();
        section(
                "Steps",
                flow.steps(),
                flow.steps().size(),
                step -> paragraph("- " + SafeText.line(step.name()) + ": " + FlowText.state(step)));
        section(
                "Waits",
                flow.waits(),
                flow.waits().size(),
                wait -> paragraph("- " + SafeText.line(FlowText.subject(wait)) + ": " + wait.state()));
        section("Signals", facts.signals(), flow.signals().size(), this::signal);
        section("Earlier attempts", facts.runs(), facts.runs().size(), this::run);
        facts.logTail().ifPresent(tail -> fenced("### End of the last attempt's log", budget.ending(tail)));
        List<Comment> others = facts.comments().stream()
                .filter(comment -> facts.kindOf(comment).equals("comment"))
                .toList();
        section("Comments", others, others.size(), this::comment);
        section("Attachments", facts.attachments(), facts.attachments().size(), this::attachment);
        if (budget.hasCut()) {
            paragraph("Cut to fit; `kanban show ID` prints a task in full.");
        }
        return page.toString();
    }

    private <T> void section(String heading, List<T> all, int total, Consumer<T> entry) {
        if (total > 0) {
            List<T> shown = budget.latest(all, total);
            paragraph("## " + heading
                    + (shown.size() < total ? " (" + (total - shown.size()) + " earlier left out)" : ""));
            shown.forEach(entry);
        }
    }

    private void parent(ContextDocument.Parent parent) {
        String heading = "### Task " + parent.id() + " (" + parent.status() + "): "
                + SafeText.line(budget.title(parent.title()));
        budget.result(parent).ifPresentOrElse(result -> fenced(heading, result), () -> paragraph(heading));
    }

    private void signal(ContextDocument.Signal signal) {
        String heading = "### " + SafeText.line(signal.name() + ", from " + signal.sender());
        budget.payload(signal).ifPresentOrElse(payload -> fenced(heading, payload), () -> paragraph(heading));
    }

    private void run(Run run) {
        String heading = "### Attempt " + run.number() + ": " + run.outcome().orElse("running")
                + (run.exitCode().isPresent() ? ", exit code " + run.exitCode().getAsInt() : "");
        run.error().ifPresentOrElse(error -> fenced(heading, budget.ending(error)), () -> paragraph(heading));
        if (!run.result().equals(facts.task().result())) {
            run.result().ifPresent(result -> fenced("#### Result of attempt " + run.number(), budget.text(result)));
        }
    }

    private void comment(Comment comment) {
        fenced(
                "### " + SafeText.line(comment.author()) + ", " + Json.iso(comment.createdAt()),
                budget.text(comment.text()));
    }

    private void attachment(Attachment attachment) {
        String where = attachment
                .path()
                .map(Path::toString)
                .orElseGet(() -> SafeText.shell(List.of(
                        "kanban", "show", Long.toString(attachment.taskId()), "--attachment", attachment.name())));
        paragraph("- "
                + SafeText.line(attachment.name() + " (" + SafeText.count(attachment.size(), "byte") + "): " + where));
    }

    private void fenced(String heading, String text) {
        int longest = 2;
        for (int i = 0, run = 0; i < text.length(); i++) {
            run = text.charAt(i) == '`' ? run + 1 : 0;
            longest = Math.max(longest, run);
        }
        String fence = "`".repeat(longest + 1);
        paragraph(heading);
        paragraph(fence + "\n" + SafeText.block(text) + (text.endsWith("\n") ? "" : "\n") + fence);
    }

    private void paragraph(String text) {
        page.append('\n').append(text).append('\n');
    }
}

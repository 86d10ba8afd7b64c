package io.kanban.cli.care;

import io.kanban.Diagnosis;
import io.kanban.cli.Call;
import io.kanban.cli.Exit;
import io.kanban.cli.Verb;
import io.kanban.cli.display.Style;
import io.kanban.cli.display.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It is safe beside running workers. It exits 0 if the board is healthy, 1 for warnings, 6 if it is"
                        + " damaged and 7 if it cannot be used here.",
        footer = {"kanban doctor", "kanban doctor --quick --json"})
public final class DoctorCommand extends Verb {
    @Option(names = "--quick", description = "Leave out the checks that read the whole board, and list them.")
    private boolean quick;

    @Override
    protected int run(Call call) {
        Diagnosis diagnosis =
                quick ? call.opener().quickDoctor() : call.opener().doctor();
        if (call.json()) {
            call.out().json(out -> CareJson.diagnosis(out, diagnosis));
        } else {
            print(call, diagnosis);
        }
        return switch (diagnosis.status()) {
            case "healthy" -> Exit.OK;
            case "damaged" -> Exit.DAMAGED;
            case "unusable" -> Exit.UNUSABLE;
            default -> Exit.NOT_ALL_WELL;
        };
    }

    private void print(Call call, Diagnosis diagnosis) {
        Style style = call.out().style();
        for (Diagnosis.Finding finding : diagnosis.findings()) {
            call.out()
                    .line(paint(style, finding.level(), Text.pad(finding.level(), 10))
                            + Text.pad(finding.check(), 14)
                            + Text.line(finding.message()));
        }
        String verdict = switch (diagnosis.status()) {
            case "healthy" -> quick ? "The quick checks found nothing wrong." : "The board is healthy.";
            case "warning" -> "The board has " + Text.count(diagnosis.problems().size(), "warning") + ".";
            default -> "The board is " + diagnosis.status() + ".";
        };
        call.out().line("\n" + paint(style, diagnosis.status(), verdict));
        diagnosis.findings().stream()
                .flatMap(finding -> finding.hint().stream())
                .distinct()
                .forEach(hint -> call.out().line(Text.line(hint)));
    }

    private static String paint(Style style, String level, String text) {
        return switch (level) {
            case "ok", "healthy" -> style.green(text);
            case "skipped" -> style.dim(text);
            case "warning" -> style.yellow(text);
            default -> style.red(text);
        };
    }
}

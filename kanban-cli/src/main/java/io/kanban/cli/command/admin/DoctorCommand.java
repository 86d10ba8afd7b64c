package io.kanban.cli.command.admin;

import io.kanban.Diagnosis;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description =
                "It is safe beside running workers. It exits 0 if the board is healthy, 1 for warnings, 6 if it is"
                        + " damaged and 7 if it cannot be used here.",
        footer = {"kanban doctor", "kanban doctor --quick --json"})
public final class DoctorCommand extends Subcommand {
    @Option(names = "--quick", description = "Leave out the checks that read the whole board, and list them.")
    private boolean quick;

    @Override
    public int run(CommandContext call) {
        Diagnosis diagnosis =
                quick ? call.opener().quickDoctor() : call.opener().doctor();
        if (call.json()) {
            call.out().json(out -> MaintenanceJson.diagnosis(out, diagnosis));
        } else {
            print(call, diagnosis);
        }
        return switch (diagnosis.status()) {
            case "healthy" -> ExitCode.OK;
            case "damaged" -> ExitCode.DAMAGED;
            case "unusable" -> ExitCode.UNUSABLE;
            default -> ExitCode.NOT_ALL_WELL;
        };
    }

    private void print(CommandContext call, Diagnosis diagnosis) {
        Style style = call.out().style();
        for (Diagnosis.Finding finding : diagnosis.findings()) {
            call.out()
                    .line(paint(style, finding.level(), SafeText.pad(finding.level(), 10))
                            + SafeText.pad(finding.check(), 14)
                            + SafeText.line(finding.message()));
        }
        String verdict = switch (diagnosis.status()) {
            case "healthy" -> quick ? "The quick checks found nothing wrong." : "The board is healthy.";
            case "warning" ->
                "The board has " + SafeText.count(diagnosis.problems().size(), "warning") + ".";
            default -> "The board is " + diagnosis.status() + ".";
        };
        call.out().line("\n" + paint(style, diagnosis.status(), verdict));
        diagnosis.findings().stream()
                .flatMap(finding -> finding.hint().stream())
                .distinct()
                .forEach(hint -> call.out().line(SafeText.line(hint)));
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

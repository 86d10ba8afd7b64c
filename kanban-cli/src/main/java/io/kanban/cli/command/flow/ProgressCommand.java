package io.kanban.cli.command.flow;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.ErrorCodes;
import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.NotFoundException;
import io.kanban.cli.command.OwnClaimOptions;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description =
                "Only the latest value is kept. `show`, `why`, `board` and `run` display it. If the board cannot store it, this says so and exits 0 all the same; a lost claim is exit 4.",
        footer = {"kanban progress 40/120 --note 'resizing'", "kanban progress 1500"})
public final class ProgressCommand extends Subcommand {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,18})(?:/(\\d{1,18}))?");

    @Parameters(paramLabel = "DONE[/TOTAL]", description = "Whole numbers.")
    private String amount = "";

    @Option(names = "--note", paramLabel = "TEXT", description = "A few words. They are cut to 1,024 characters.")
    private @Nullable String note;

    @Mixin
    private OwnClaimOptions claimOptions = new OwnClaimOptions();

    @Override
    public int run(CommandContext call) {
        // Some versions of wc put spaces before their numbers.
        Matcher parts = AMOUNT.matcher(amount.strip().replaceFirst("/ +", "/"));
        if (!parts.matches()) {
            throw UsageChecks.error("DONE[/TOTAL] must be like 40 or 40/120, not '" + amount + "'");
        }
        Long total = parts.group(2) == null ? null : Long.valueOf(parts.group(2));
        boolean stored = store(call, Long.parseLong(parts.group(1)), total);
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeBooleanProperty("stored", stored)
                            .writeEndObject());
        }
        return ExitCode.OK;
    }

    private boolean store(CommandContext call, long done, @Nullable Long total) {
        try {
            ClaimRef claim = claimOptions.claim(call);
            call.boardToWrite().claims().progress(claim, done, total, note);
            return true;
        } catch (KanbanException failed) {
            if (failed instanceof InvalidInputException
                    || failed instanceof NotFoundException
                    || (failed instanceof ConflictException && !failed.code().equals(ErrorCodes.EARLIER_RELEASE))) {
                throw failed;
            }
            call.notice("the progress was not stored: " + failed.getMessage());
            return false;
        }
    }
}

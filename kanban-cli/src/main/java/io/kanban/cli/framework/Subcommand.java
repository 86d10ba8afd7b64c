package io.kanban.cli.framework;

import java.io.IOException;

/**
 * One command. A subclass is public, has picocli's {@code @Command}, {@code @Option} and {@code @Parameters}, and a
 * line in {@link CommandList}. A group such as {@code lane} lists its own as {@code subcommands}.
 *
 * <ul>
 *   <li>{@code --board}, {@code --json}, {@code --verbose} and {@code --help} come with every command: see {@link CommandContext}.
 *   <li>{@code footer} holds the examples, one a line; help gives them their heading and indentation.
 *   <li>{@code Duration} and {@code TaskStatus} are converted. Take a file as a {@code String}, and give it to {@link
 *       CommandContext#path} or {@link CommandContext#files}: this process's directory may not be the caller's.
 *   <li>An option whose {@code paramLabel} is {@code TEXT} takes any value, even one that spells another option.
 *   <li>A dispatcher runs those in {@link ParserCache#WARM_COMMANDS} for the {@link Launcher}. They keep no state but their
 *       options, and read their input before they write.
 *   <li>To fail, throw a {@link io.kanban.KanbanException}; {@link io.kanban.format.ExitCode#of(Throwable)} gives the code.
 * </ul>
 */
public abstract class Subcommand {
    /** Does the work, and returns one of {@link io.kanban.format.ExitCode}'s codes. */
    public abstract int run(CommandContext call) throws IOException, InterruptedException;

    /** Whether the words after {@code --} are a program to run, for {@link CommandContext#command}, and not parameters. */
    protected boolean takesCommand() {
        return false;
    }
}

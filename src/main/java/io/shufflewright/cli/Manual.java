package io.shufflewright.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the man pages and the shell completion of a release, from the commands' own descriptions. */
public final class Manual {
    private Manual() {}

    public static void main(String[] arguments) throws IOException {
        CommandLine root = Shufflewright.withAllCommands(Terminal.ofProcess());
        Path pages = Files.createDirectories(Path.of(arguments[0], "man", "man1"));
        for (CommandLine command : Stream.concat(Stream.of(root), root.getSubcommands().values().stream())
                .toList()) {
            Files.writeString(pages.resolve(command.getCommandSpec().qualifiedName("-") + ".1"), page(command));
        }
        Path completions = Files.createDirectories(Path.of(arguments[0], "bash-completion", "completions"));
        Files.writeString(completions.resolve(root.getCommandName()), completion(root));
    }

    /** Picocli offers an enum's names, and the manual writes them in lower case. */
    private static String completion(CommandLine root) {
        return Pattern.compile("(?<=_option_args=)\\(.*\\)")
                .matcher(AutoComplete.bash(root.getCommandName(), root))
                .replaceAll(values -> values.group().toLowerCase(Locale.ROOT));
    }

    private static String page(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        String name = spec.qualifiedName("-");
        StringBuilder page =
                new StringBuilder(".TH %s 1 \"\" Shufflewright\n.ad l\n.nh\n.SH NAME\n%s \\- %s\n.SH SYNOPSIS\n%s\n"
                        .formatted(
                                name.toUpperCase(Locale.ROOT),
                                name,
                                roff(spec.usageMessage().description()),
                                roff(command.getHelp().synopsis(0))));
        page.append(".SH OPTIONS\n");
        for (ArgSpec argument : spec.args()) {
            if (!argument.hidden()) {
                page.append(entry(label(argument), argument.description()));
            }
        }
        if (spec.parent() == null) {
            page.append(".SH COMMANDS\n");
            spec.subcommands()
                    .values()
                    .forEach(child -> page.append(entry(
                            child.getCommandSpec().qualifiedName("-") + "(1)",
                            child.getCommandSpec().usageMessage().description())));
        } else {
            page.append(".SH SEE ALSO\n.BR shufflewright (1)\n");
        }
        return page.toString();
    }

    private static String label(ArgSpec argument) {
        if (argument instanceof OptionSpec option) {
            return String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + option.paramLabel() : "");
        }
        return argument.paramLabel();
    }

    private static String entry(String label, String[] description) {
        return ".TP\n\\fB" + roff(label) + "\\fR\n" + roff(description) + "\n";
    }

    private static String roff(String... lines) {
        return "\\&"
                + String.join(" ", lines)
                        .strip()
                        .replaceAll("\\s+", " ")
                        .replace("\\", "\\e")
                        .replace("-", "\\-");
    }
}

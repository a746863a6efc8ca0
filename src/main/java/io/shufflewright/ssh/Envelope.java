package io.shufflewright.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * How a call travels. The login shell, which may be csh or fish, sees only a fixed line that every shell reads alike.
 * Script and values follow on standard input, out of sight of {@code ps} and of sudo's log. Both output streams are
 * bracketed by a mark that no file or start-up script can contain.
 */
record Envelope(String mark) {
    private static final SecureRandom RANDOM = new SecureRandom();

    enum Privilege {
        LOGIN_USER,
        SUDO,
        SUDO_WITH_PASSWORD
    }

    static Envelope fresh() {
        return new Envelope("shufflewright-" + HexFormat.of().toHexDigits(RANDOM.nextLong()));
    }

    String begin() {
        return mark + "-begin\n";
    }

    String end() {
        return mark + "-end ";
    }

    String passwordPrompt() {
        return mark + "-password";
    }

    String command(Privilege privilege) {
        // Untranslated, sudo's refusals can be recognised. LC_ALL would do that too, but would reach the daemons.
        String prefix = switch (privilege) {
            case LOGIN_USER -> "";
            case SUDO -> "env LANGUAGE=C sudo -n ";
            case SUDO_WITH_PASSWORD -> "env LANGUAGE=C sudo -S -p " + passwordPrompt() + " ";
        };
        // The mark is printed in two parts, so that a shell which echoes its commands does not print it early.
        return "exec " + prefix
                + "/bin/sh -c 'echo \"$1\"-begin; echo \"$1\"-begin >&2; read -r size && eval \"$(head -c \"$size\")\"' sh "
                + mark;
    }

    /** One brace group, so that a text cut short is a syntax error and none of it runs. */
    byte[] program(Call call) {
        StringBuilder program = new StringBuilder("{ (\nunset size LANGUAGE\nset --");
        for (String value : call.values()) {
            program.append(" '").append(value.replace("'", "'\\''")).append('\'');
        }
        program.append('\n').append(call.script().text());
        program.append("\n)\nset -- \"$1\" \"$?\"\necho \"$1-end $2\" >&2; echo \"$1-end $2\"\n}");
        String text = program.toString();
        return (text.getBytes(UTF_8).length + "\n" + text).getBytes(UTF_8);
    }
}

package io.shufflewright.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.shufflewright.cli.CommandResult;
import io.shufflewright.lab.Product;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Java passes on the C library's messages, which are translated, as the only sign of why a connection failed. */
class LocaleFleetIT {
    // With one retry, the kernel gives up before the probe does.
    private static final String PROBE_BEHIND_A_FIREWALL = """
            ip link set lo up
            echo 1 >/proc/sys/net/ipv4/tcp_syn_retries
            nft add table inet lab
            nft add chain inet lab input '{ type filter hook input priority 0; }'
            nft add rule inet lab input tcp dport 7001 drop
            nft add rule inet lab input tcp dport 7002 reject with icmp type net-unreachable
            "$1" probe --timeout 30s 127.0.0.1:7001 127.0.0.1:7002 127.0.0.1:7003
            """;

    @TempDir
    static Path locales;

    @BeforeAll
    static void compileGerman() {
        assertThat(run("LANG=C", "localedef -i de_DE -f UTF-8 \"$LOCPATH/de_DE.UTF-8\""))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"LANG=de_DE.UTF-8", "LC_ALL=de_DE.UTF-8"})
    void theOperatorsLanguageChangesNoFinding(String locale) {
        assertThat(run(locale, "cat /dev/null/file")).contains("Ist kein Verzeichnis");

        assertThat(run(locale, PROBE_BEHIND_A_FIREWALL))
                .contains("port 7001 timed out", "Network is unreachable", "Port 7003 refused");
    }

    /** In a network namespace of its own. */
    private static String run(String locale, String script) {
        CommandResult result = Product.runBeside(
                "env", "LOCPATH=" + locales, locale, "unshare", "--net", "sh", "-ec", script, "sh", Product.LAUNCHER);
        return result.out() + result.err();
    }
}

package io.shufflewright.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.shufflewright.cli.CommandResult;
import io.shufflewright.lab.LocalLab;
import io.shufflewright.lab.Product;
import io.shufflewright.lab.Setup;
import io.shufflewright.lab.SimulatedNodes;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenFilesIT {
    @ParameterizedTest
    @ValueSource(ints = {32, 40, 48, 56})
    void aLimitTooLowToStartIsNamedAndBlamesNoNode(int limit) {
        LocalLab lab = LocalLab.with(Setup.WITH_SERVICE);
        for (String command : List.of("verify --rm \"$2\"", "verify -c \"$3\"", "plan -c \"$3\"")) {
            String script = "ulimit -n $1 && exec \"$0\" " + command;

            CommandResult result = lab.client()
                    .start(
                            "sh",
                            "-c",
                            script,
                            Product.LAUNCHER,
                            limit,
                            lab.resourceManager().url(),
                            lab.clusterFile())
                    .await();

            assertThat(result)
                    .isEqualTo(new CommandResult(
                            command.startsWith("verify") ? 3 : 1,
                            "",
                            "error: open-file limit: is too low. Raise it, as with 'ulimit -n 1024'.\n"));
        }
    }

    @Test
    void aMonitorIsToldWhenTheLimitHidesALibrary() {
        LocalLab lab = LocalLab.with(Setup.WITH_SERVICE);
        String verify = "ulimit -n 32 && exec \"$0\" verify -c \"$1\" --format nagios";

        CommandResult result = lab.client()
                .start("sh", "-c", verify, Product.LAUNCHER, lab.clusterFile())
                .await();

        assertThat(result.out()).startsWith("SHUFFLEWRIGHT VERIFY UNKNOWN");
    }

    /** The program's own jars take more than half of this limit. */
    @Test
    void aLowLimitChangesNoFindingAboutANode() throws IOException, YarnException {
        LocalLab lab = LocalLab.with(Setup.WITH_SERVICE);
        try (SimulatedNodes nodes = new SimulatedNodes(lab)) {
            nodes.growTo(199);
            String verify = "ulimit -n 80 && exec \"$0\" verify --conf-dir \"$1\" --skip 'rm-*' --format json";

            Verdict verdict = Verdict.of(lab.client()
                    .start("sh", "-c", verify, Product.LAUNCHER, lab.confDir())
                    .await());

            assertThat(verdict.isHealthy().statusesOf("shuffle-protocol"))
                    .hasSize(200)
                    .containsOnly("OK");
        }
    }
}

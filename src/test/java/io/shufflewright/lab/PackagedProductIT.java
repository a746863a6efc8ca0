package io.shufflewright.lab;

import static org.assertj.core.api.Assertions.assertThat;

import io.shufflewright.cli.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The main job from end to end, through the launcher and so with only the libraries that ship. */
class PackagedProductIT {

    static Stream<Path> installedJdks() throws IOException {
        try (Stream<Path> neighbours = Files.list(Artifacts.JAVA_HOME.getParent())) {
            return neighbours
                    .filter(home -> !Files.isSymbolicLink(home) && Files.isExecutable(home.resolve("bin/java")))
                    .filter(home -> home.equals(Artifacts.JAVA_HOME) || isAtLeast20(home))
                    .toList()
                    .stream();
        }
    }

    private static boolean isAtLeast20(Path jdk) {
        Path release = jdk.resolve("release");
        return Files.exists(release) && LabFiles.read(release).contains("JAVA_VERSION=\"2");
    }

    @ParameterizedTest
    @MethodSource("installedJdks")
    void provisionsABareClusterWithAnEd25519Key(Path jdk) throws IOException {
        LocalLab lab = LocalLab.with(Setup.BARE.with("spark.authenticate", true));
        Path cluster = lab.clusterFile();
        Node node = lab.node();
        String bareSite = Files.readString(node.yarnSite());
        String bareStart = node.startId();
        assertThat(Path.of(lab.ssh().identityFile() + ".pub")).content().startsWith("ssh-ed25519 ");

        CommandResult broken = run(lab, jdk, "verify", "-c", cluster, "--format", "json");
        assertExitCode(broken, 2);
        assertThat(broken.json().path("status").asText()).isEqualTo("CRITICAL");

        CommandResult plan = run(lab, jdk, "plan", "-c", cluster, "--detailed-exitcode");
        assertExitCode(plan, 2);
        assertThat(plan.out())
                .containsPattern("(?m)^ *\\+.*mapreduce_shuffle,spark_shuffle")
                .containsPattern("(?m)^ *\\+spark.dynamicAllocation.enabled\\W+true");
        assertThat(node.yarnSite()).hasContent(bareSite);

        assertExitCode(run(lab, jdk, "apply", "-c", cluster, "--yes"), 0);
        assertThat(node.startId()).isNotEqualTo(bareStart);
        assertThat(node.log()).contains("Started YARN shuffle service for Spark on port " + node.shufflePort());
        assertThat(lab.sparkDefaults())
                .content()
                .containsPattern("(?m)^spark.shuffle.service.port\\W+" + node.shufflePort())
                .containsPattern("(?m)^spark.authenticate\\W+true");

        CommandResult working = run(lab, jdk, "verify", "-c", cluster, "--format", "json");
        assertExitCode(working, 0);
        assertThat(working.json().path("status").asText()).isEqualTo("OK");

        CommandResult again = run(lab, jdk, "plan", "-c", cluster, "--detailed-exitcode", "--format", "json");
        assertExitCode(again, 0);
        assertThat(again.json().path("hosts").findValuesAsText("state")).containsOnly("UNCHANGED");
    }

    private static CommandResult run(Lab lab, Path jdk, Object... arguments) {
        CommandResult result = lab.start(Map.of("JAVA_HOME", jdk), arguments).await();
        assertThat(result.err()).doesNotContain("WARNING", "VM warning");
        return result;
    }

    private static void assertExitCode(CommandResult result, int expected) {
        assertThat(result.exitCode()).as(result.toString()).isEqualTo(expected);
    }
}

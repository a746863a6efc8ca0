package io.shufflewright.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One case of each fault. {@link CrashFleetIT} has hundreds. */
class CrashTest {
    @ParameterizedTest
    @CsvSource({
        "INSTALL, CUT_BEFORE_CALL, 4",
        "INSTALL, CUT_AFTER_BYTES, 21000",
        "DRAIN, TOOL_DIES_BEFORE_CALL, 9",
        "ROLLBACK, TOOL_DIES_DURING_PROGRAM, 13",
        "INSTALL, SCRIPT_IS_KILLED_AFTER_PROGRAM, 21",
        "INSTALL, PROGRAM_FAILS, 14"
    })
    void theNextRunFinishes(CrashCase.Scenario scenario, CrashCase.Fault fault, int step, @TempDir Path folder) {
        assertThat(new CrashCase(scenario, fault, step).run(folder)).isTrue();
    }
}

package io.shufflewright.verify;

import static org.assertj.core.api.Assertions.assertThat;

import io.shufflewright.lab.Setup;
import io.shufflewright.shuffle.Listener;
import io.shufflewright.verify.FakeCluster.FakeNode;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client of spark_shuffle on the configured port, where the second of two nodes also has another Spark service. */
class PortOwnerTest {
    private final FakeCluster cluster = new FakeCluster();
    private final Listener authenticated = Listener.of(client -> {
        DataInputStream request = new DataInputStream(client.getInputStream());
        ByteBuffer frame = ByteBuffer.wrap(request.readNBytes((int) request.readLong() - Long.BYTES));
        client.getOutputStream().write(Listener.reply(4, frame.getLong(1), "algorithm=md5-sess"));
    });

    PortOwnerTest() throws IOException {}

    @AfterEach
    void stop() {
        authenticated.close();
        cluster.close();
    }

    @ParameterizedTest
    @CsvSource({
        ", classpath=/other/*, OK",
        "classpath=/own/*, classpath=/other/*:/etc/other, OK",
        "classpath=/own/*, classpath=/other/*, UNKNOWN",
        "classpath=/own/*:/etc/own, classpath=/other/*:/etc/other, UNKNOWN",
        "classpath=/own/*:/etc/own, , UNKNOWN",
        "remote-classpath=hdfs:///own.tar.gz, , UNKNOWN"
    })
    void theConfiguredPortIsThatOfTheServiceLeastAbleToLeaveIt(
            String own, String other, String status, @TempDir Path folder) throws IOException {
        addNode();
        FakeNode node = addNode();
        node.settings().put(Setup.SERVICES, "spark_shuffle,other");
        node.settings().put(Setup.SERVICES + ".other.class", Setup.SERVICE_CLASS);
        configure(node, "spark_shuffle", own);
        configure(node, "other", other);
        Object bean = Map.of("registeredExecutorsSize", 0);
        node.web().on("/jmx?qry=Hadoop", () -> FakeCluster.beans(bean, bean));
        Path defaults = Files.writeString(folder.resolve("defaults.conf"), """
                spark.shuffle.service.enabled true
                spark.shuffle.service.port %d
                spark.authenticate true
                """.formatted(authenticated.port()));

        assertThat(cluster.verify("--spark-defaults", defaults).statusesOf("client-port-owner"))
                .containsExactly(status);
    }

    private FakeNode addNode() throws IOException {
        FakeNode node = cluster.addNode();
        node.settings()
                .putAll(Map.of("spark.authenticate", "true", Setup.SERVICE_PORT, String.valueOf(authenticated.port())));
        return node;
    }

    private static void configure(FakeNode node, String service, String keyAndValue) {
        if (keyAndValue != null) {
            String[] parts = keyAndValue.split("=", 2);
            node.settings().put(Setup.SERVICES + "." + service + "." + parts[0], parts[1]);
        }
    }
}

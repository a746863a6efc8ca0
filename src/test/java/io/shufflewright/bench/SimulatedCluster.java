package io.shufflewright.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shufflewright.lab.LocalLab;
import io.shufflewright.lab.Setup;
import io.shufflewright.lab.SimulatedNodes;
import java.io.IOException;
import java.util.Scanner;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Grows a cluster to each size that it reads, and answers with the ResourceManager's URL and the nodes' yarn-site.xml. */
public final class SimulatedCluster {
    private SimulatedCluster() {}

    public static void main(String[] arguments) throws IOException, YarnException {
        // The port that the simulated nodes register with.
        LocalLab lab = LocalLab.with(Setup.BARE.with("yarn.nodemanager.address", "localhost:45454"));
        try (SimulatedNodes nodes = new SimulatedNodes(lab);
                Scanner sizes = new Scanner(System.in, UTF_8)) {
            nodes.shareOneListener();
            while (sizes.hasNextInt()) {
                nodes.growTo(sizes.nextInt());
                System.out.println(
                        lab.resourceManager().url() + " " + lab.node().yarnSite());
            }
        }
    }
}

package io.shufflewright.check.cluster;

import static io.shufflewright.check.ClusterCheck.CLIENT_PORT_OWNER;

import io.shufflewright.check.Finding;
import io.shufflewright.config.NodeManagerConfig;
import io.shufflewright.config.ShuffleService;
import io.shufflewright.survey.NodeSurvey;
import java.util.List;

/**
 * Is the port that answered the checked service's own? YARN gives a job's secret only to the service that the job
 * names, so with authentication no other will serve it. A port does not say whose it is: the settings must.
 */
record PortOwner(NodeManagerConfig config, List<String> listed, ShuffleService checked) {
    /** From least to most: how readily a service can have another port than the one in the node's configuration. */
    private enum Leeway {
        NONE,
        OWN_JAR,
        OWN_SETTINGS
    }

    static PortOwner of(NodeSurvey node) {
        return new PortOwner(
                node.config().ifSeen().orElseThrow(),
                node.sparkServices().ifSeen().orElseThrow(),
                node.effectiveService().orElseThrow());
    }

    Finding judge(String client) {
        List<String> rivals = listed.stream()
                .filter(name -> !name.equals(checked.name()) && mayHoldThePort(config.describe(name)))
                .toList();
        if (rivals.isEmpty() || !checked.authenticate()) {
            return CLIENT_PORT_OWNER.ok(client, "The service on the port can take jobs of " + checked.name() + ".");
        }
        return CLIENT_PORT_OWNER.unknown(
                client,
                "Jobs ask for " + checked.name() + " on port " + checked.port().orElse(0)
                        + ", which may be the port of " + String.join(" or ", rivals)
                        + ". There they could not authenticate.",
                "Prove the pair with 'shufflewright smoke', and then add " + CLIENT_PORT_OWNER.id()
                        + " to checks.disable.");
    }

    private boolean mayHoldThePort(ShuffleService other) {
        int order = leeway(other).compareTo(leeway(checked));
        boolean isTwin =
                leeway(other) != Leeway.OWN_SETTINGS && other.classpath().equals(checked.classpath());
        // Twins read the same port, and the conflict checks tell which of them got it.
        return !isTwin && (checked.port().equals(other.port()) ? order <= 0 : order >= 0);
    }

    private Leeway leeway(ShuffleService service) {
        if (config.usesManifest() || config.mayHaveOverlay(service)) {
            return Leeway.OWN_SETTINGS;
        }
        return service.classpath().isPresent() ? Leeway.OWN_JAR : Leeway.NONE;
    }
}

package io.shufflewright.check.cluster;

import static io.shufflewright.check.ClusterCheck.SERVICE_CONFLICT;
import static io.shufflewright.check.ClusterCheck.SERVICE_STARTED;

import io.shufflewright.check.Finding;
import io.shufflewright.config.NodeManagerConfig;
import io.shufflewright.config.ShuffleService;
import io.shufflewright.config.YarnKeys;
import io.shufflewright.shuffle.Outcome;
import io.shufflewright.survey.Member;
import io.shufflewright.survey.NodeSurvey;
import java.util.List;
import java.util.Optional;

/**
 * Did each of a node's Spark services get a port? They start in the order listed, and each that binds registers a bean,
 * unless its name is taken. Neither a bean nor a port says whose it is, so the rest is inferred from the settings.
 */
final class ConflictChecks {
    private static final String SEPARATE = "List one service, or give each a folder on its classpath with a"
            + " spark-shuffle-site.xml that sets its own " + YarnKeys.SHUFFLE_PORT + " and "
            + YarnKeys.METRICS_NAMESPACE + ".";

    private final String subject;
    private final NodeManagerConfig config;
    private final List<String> listed;
    private final ShuffleService checked;
    private final boolean hasOwnPort;
    private final boolean allStarted;

    /** For a node whose service has started. */
    ConflictChecks(String subject, NodeSurvey node) {
        this.subject = subject;
        config = node.config().ifSeen().orElseThrow();
        listed = node.sparkServices().ifSeen().orElseThrow();
        checked = node.effectiveService().orElseThrow();
        hasOwnPort = !checked.port().equals(config.describe(checked.name()).port());
        int withoutBean = node.outcome().equals(Optional.of(Outcome.SPARK_2_SERVICE)) ? 1 : 0;
        allStarted = node.beans().ifSeen().orElse(0L) + withoutBean >= listed.size();
    }

    static List<Finding> judge(List<Member> started) {
        if (started.isEmpty()) {
            return List.of(SERVICE_CONFLICT.skipped(RosterChecks.CLUSTER, "No node has a service that started."));
        }
        List<Finding> findings = started.stream()
                .map(member -> new ConflictChecks(member.name(), member.survey().orElseThrow()))
                .filter(node -> !node.allStarted)
                .map(ConflictChecks::judge)
                .toList();
        return findings.isEmpty()
                ? List.of(SERVICE_CONFLICT.ok(RosterChecks.CLUSTER, "No Spark service lost its port to another."))
                : findings;
    }

    /** The service that holds the port serves the other's jobs too, unless it needs their secrets. */
    Optional<Finding> failure() {
        List<String> sharing = sharing();
        return sharing.indexOf(checked.name()) > 0 && checked.authenticate()
                ? Optional.of(SERVICE_STARTED.critical(
                        subject,
                        checked.name() + " failed to start: " + sharing.get(0) + " took the port that both read, and"
                                + " cannot authenticate its jobs.",
                        SEPARATE))
                : Optional.empty();
    }

    private Finding judge() {
        if (failure().isPresent()) {
            return SERVICE_CONFLICT.skipped(subject, "An earlier check of this node failed.");
        }
        List<String> sharing = sharing();
        if (sharing.size() > 1) {
            return SERVICE_CONFLICT.warning(
                    subject,
                    String.join(" and ", sharing.subList(1, sharing.size())) + " failed to start: " + sharing.get(0)
                            + " reads the same port, and took it first.",
                    SEPARATE);
        }
        String doubt = "The NodeManager loaded " + String.join(" and ", listed)
                + ", but has fewer beans than that: one failed to start, or they share a bean's name.";
        boolean startsFirst = !config.usesManifest() && listed.indexOf(checked.name()) == 0;
        return startsFirst || hasOwnPort
                ? SERVICE_CONFLICT.info(subject, doubt + " " + checked.name() + " has its port.", SEPARATE)
                : SERVICE_CONFLICT.unknown(subject, doubt, SEPARATE);
    }

    /** Those with nowhere to keep a port of their own. A manifest can give each one, unseen. */
    private List<String> sharing() {
        if (allStarted || config.usesManifest()) {
            return List.of();
        }
        return listed.stream()
                .map(config::describe)
                .filter(service -> !config.mayHaveOverlay(service) && !isSeenApart(service))
                .map(ShuffleService::name)
                .toList();
    }

    /** A vendor's jar can bring a port with it. */
    private boolean isSeenApart(ShuffleService service) {
        return hasOwnPort
                && service.name().equals(checked.name())
                && service.classpath().isPresent();
    }
}

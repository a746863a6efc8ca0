package io.shufflewright.lab;

import java.util.Map;
import java.util.function.BiConsumer;

/** What a node's yarn-site.xml says, as changes to the lab's own settings. Immutable. */
public final class Setup {
    public static final String SERVICES = "yarn.nodemanager.aux-services";
    public static final String SERVICE_CLASS = "org.apache.spark.network.yarn.YarnShuffleService";
    public static final String SERVICE_PORT = "spark.shuffle.service.port";

    /** Only mapreduce_shuffle, a fixed NodeManager port, and no recovery. */
    public static final Setup BARE = new Setup((node, site) -> {});

    /** Also a working spark_shuffle, on {@link Node#shufflePort}. */
    public static final Setup WITH_SERVICE = BARE.withService("spark_shuffle");

    private final BiConsumer<Node, Map<String, String>> changes;

    private Setup(BiConsumer<Node, Map<String, String>> changes) {
        this.changes = changes;
    }

    public Setup withService(String name) {
        return then((node, site) -> {
            site.put(SERVICES, site.get(SERVICES) + "," + name);
            site.put(SERVICES + "." + name + ".class", SERVICE_CLASS);
            site.put(
                    SERVICES + "." + name + ".classpath",
                    node.host().remote(Layout.INSTALLED_JAR).toString());
            site.put(SERVICE_PORT, String.valueOf(node.shufflePort()));
        });
    }

    /** Supervised recovery, so that a restart loses nothing. */
    public Setup withRecovery() {
        return with("yarn.nodemanager.recovery.enabled", true)
                .with("yarn.nodemanager.recovery.supervised", true)
                .then((node, site) -> site.put(
                        "yarn.nodemanager.recovery.dir",
                        node.host().remote(Layout.RECOVERY).toString()));
    }

    /** YARN's default of a new port at each start, which leaves stale entries at the ResourceManager. */
    public Setup withEphemeralPort() {
        return then(
                (node, site) -> site.put("yarn.nodemanager.address", node.host().fullName() + ":0"));
    }

    Setup withHostName(String name) {
        return then((node, site) ->
                site.replaceAll((key, value) -> value.replace(node.host().fullName(), name)));
    }

    public Setup with(String key, Object value) {
        return then((node, site) -> site.put(key, value.toString()));
    }

    public Setup without(String key) {
        return then((node, site) -> site.remove(key));
    }

    private Setup then(BiConsumer<Node, Map<String, String>> change) {
        return new Setup(changes.andThen(change));
    }

    void applyTo(Node node, Map<String, String> site) {
        changes.accept(node, site);
    }
}

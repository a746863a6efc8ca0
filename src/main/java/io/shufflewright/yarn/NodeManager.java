package io.shufflewright.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.shufflewright.observe.Deadline;
import io.shufflewright.observe.Observation;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;

/** The web endpoints of one NodeManager, over one connection, for one thread. Close it after a round of calls. */
public final class NodeManager implements AutoCloseable {
    private static final Reply<Map<String, String>> SETTINGS = RunningSettings.startingWith(List.of(
            "spark.",
            "yarn.nodemanager.aux-services",
            "yarn.nodemanager.recovery.",
            "yarn.nodemanager.address",
            "yarn.nodemanager.resource.memory-mb",
            "yarn.nodemanager.resource.cpu-vcores",
            "yarn.nodemanager.hostname",
            "yarn.nodemanager.webapp.address",
            "yarn.nodemanager.webapp.https.address",
            "yarn.http.policy",
            "hadoop.tmp.dir",
            RunningSettings.HIDES_APPLICATIONS));

    private final WebClient web;

    public NodeManager(WebAddress address, Access access) {
        web = new WebClient(address, access);
    }

    public Observation<NodeInfo> info(Deadline deadline) {
        return web.get(
                "/ws/v1/node/info",
                deadline,
                Reply.tree(
                        "nodeInfo",
                        info -> new NodeInfo(
                                info.required("id").asText(),
                                info.required("nmStartupTime").asLong(),
                                info.path("hadoopVersion").asText().intern())));
    }

    /** What it loaded at its start about auxiliary services, Spark, recovery and its addresses; variables resolved. */
    public Observation<Map<String, String>> settings(Deadline deadline) {
        return web.get(RunningSettings.PATH, deadline, SETTINGS);
    }

    /** Every property that it loaded: over a thousand, too many to keep for each node of a large cluster. */
    public Observation<Map<String, String>> allSettings(Deadline deadline) {
        return web.get(RunningSettings.PATH, deadline, RunningSettings.startingWith(List.of("")));
    }

    /** The ids of the applications it still serves, with or without containers. Never a list that may hide some. */
    public Observation<List<String>> applications(Deadline deadline) {
        // One that has finished stays listed for as long as its logs are kept.
        Observation<List<String>> listed = web.get("/ws/v1/node/apps", deadline, Reply.list("apps", app -> app))
                .map(apps -> apps.stream()
                        .filter(app -> !app.path("state").asText().equals("FINISHED"))
                        .map(app -> app.path("id").asText())
                        .toList());
        return listed.flatMap(ids -> !ids.isEmpty()
                ? listed
                : settings(deadline)
                        .flatMap(settings ->
                                RunningSettings.hidesApplications(settings) ? confirmIdle(deadline) : listed));
    }

    private Observation<List<String>> confirmIdle(Deadline deadline) {
        return beans(hadoopBean("NodeManagerMetrics"), deadline)
                .flatMap(beans -> beans.path(0).path("ApplicationsRunning").asInt(-1) == 0
                        ? Observation.seen(List.of())
                        : RunningSettings.applicationsHidden());
    }

    /** Counts those of that name or, since {@code spark-shuffle-site.xml} can rename one unseen, all like it. */
    public Observation<Long> shuffleBeans(String name, Deadline deadline) {
        Observation<Long> named = name.matches("[\\w.-]+") ? countShuffleBeans(name, deadline) : Observation.seen(0L);
        return named.flatMap(found -> found == 0 ? countShuffleBeans("*", deadline) : named);
    }

    private Observation<Long> countShuffleBeans(String pattern, Deadline deadline) {
        return beans(hadoopBean(pattern), deadline)
                .map(beans -> beans.valueStream()
                        .filter(bean -> bean.has("registeredExecutorsSize"))
                        .count());
    }

    public Observation<Long> maxHeapBytes(Deadline deadline) {
        return web.get(
                "/jmx?qry=java.lang:type=Memory",
                deadline,
                Reply.tree(
                        "beans",
                        beans -> beans.requiredAt("/0/HeapMemoryUsage/max").asLong()));
    }

    public Observation<JavaRuntime> runtime(Deadline deadline) {
        return web.get("/jmx?qry=java.lang:type=Runtime", deadline, Reply.tree("beans", beans -> {
            JsonNode runtime = beans.required(0);
            return new JavaRuntime(
                    Integer.parseInt(runtime.required("SpecVersion").asText().replaceFirst("^1\\.", "")),
                    List.of(runtime.required("ClassPath").asText().split(":", -1)),
                    runtime.path("SystemProperties")
                            .valueStream()
                            .filter(property -> property.path("key").asText().equals("user.name"))
                            .map(property -> property.path("value").asText())
                            .findFirst());
        }));
    }

    /** The names, which is all that it tells. Only for a NodeManager in manifest mode; any other answers with an error and logs it. */
    public Observation<List<String>> manifestServices(Deadline deadline) {
        return web.get(
                "/ws/v1/node/auxiliaryservices",
                deadline,
                Reply.list("services", service -> service.required("name").asText()));
    }

    private static String hadoopBean(String name) {
        return "Hadoop:service=NodeManager,name=" + name;
    }

    private Observation<JsonNode> beans(String query, Deadline deadline) {
        return web.get("/jmx?qry=" + URLEncoder.encode(query, UTF_8), deadline, Reply.tree("beans", beans -> beans));
    }

    @Override
    public void close() {
        web.close();
    }
}

package io.shufflewright.yarn;

import io.shufflewright.observe.Deadline;
import io.shufflewright.observe.Observation;
import io.shufflewright.observe.Obstacle;
import io.shufflewright.observe.ObstacleException;
import io.shufflewright.observe.Pending;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.security.PrivilegedExceptionAction;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.service.ServiceStateException;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.exceptions.YarnRuntimeException;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;

/** The active ResourceManager over Hadoop's RPC, the way jobs reach it, but with minutes of retries cut to one round. */
final class RpcProtocol implements ClusterProtocol {
    private static final int CONNECT_MILLIS = 2000;

    private interface Call<T> {
        T on(Configuration configuration) throws IOException, YarnException;
    }

    private interface ClientCall<T> {
        T on(YarnClient client) throws IOException, YarnException;
    }

    private final ClientConfiguration folder;
    private final Credentials credentials;

    RpcProtocol(ClientConfiguration folder, Credentials credentials) {
        this.folder = folder;
        this.credentials = credentials;
    }

    @Override
    public Observation<List<Node>> nodes(Deadline deadline) {
        boolean secure = WebAddresses.isSecure(folder::get);
        return withClient(
                deadline,
                client -> client.getNodeReports().stream()
                        .map(report -> node(report, secure))
                        .toList());
    }

    private static Node node(NodeReport report, boolean secure) {
        NodeState state = NodeState.valueOf(report.getNodeState().name());
        Resource capacity = report.getCapability();
        return new Node(
                report.getNodeId().toString(),
                report.getNodeId().getHost(),
                state,
                WebAddress.ofNodeManager(Objects.requireNonNullElse(report.getHttpAddress(), ""), secure)
                        .filter(address -> state.isActive()),
                capacity == null ? Resources.NONE : new Resources(capacity.getMemorySize(), capacity.getVirtualCores()),
                Objects.requireNonNullElse(report.getNodeLabels(), Set.<String>of()).stream()
                        .findFirst()
                        .orElse(""),
                report.getNumContainers(),
                Objects.requireNonNullElse(report.getHealthReport(), ""),
                report.getLastHealthReportTime());
    }

    @Override
    public Observation<List<Application>> applications(Deadline deadline) {
        return withClient(
                deadline,
                client ->
                        client
                                .getApplications(EnumSet.range(YarnApplicationState.NEW, YarnApplicationState.RUNNING))
                                .stream()
                                .map(RpcProtocol::application)
                                .toList());
    }

    private static Application application(ApplicationReport report) {
        return new Application(
                report.getApplicationId().toString(),
                Objects.requireNonNullElse(report.getName(), ""),
                Objects.requireNonNullElse(report.getUser(), ""),
                Objects.requireNonNullElse(report.getQueue(), ""),
                Objects.requireNonNullElse(report.getApplicationType(), ""),
                report.getApplicationResourceUsageReport() == null
                        ? 0
                        : Math.max(0, report.getApplicationResourceUsageReport().getNumUsedContainers()));
    }

    @Override
    public Observation<Resources> setResources(String nodeId, Resources resources, Deadline deadline) {
        return call(deadline, configuration -> {
            // The update replaces all of a node's resources, so those of other types, such as GPUs, are sent along.
            configuration.setBoolean("yarn.client.load.resource-types.from-server", true);
            Resource size = onClient(configuration, client -> client.getNodeReports()).stream()
                    .filter(report -> report.getNodeId().toString().equals(nodeId))
                    .map(report -> Resource.newInstance(report.getCapability()))
                    .findFirst()
                    .orElseThrow(() -> new ObstacleException(Obstacle.BAD_REPLY, "it has no node " + nodeId));
            size.setMemorySize(resources.memoryMb());
            size.setVirtualCores(resources.cores());
            // A negative timeout: containers above the new size are left to finish.
            ResourceOption option = ResourceOption.newInstance(size, -1);
            ResourceManagerAdministrationProtocol admin =
                    ClientRMProxy.createRMProxy(configuration, ResourceManagerAdministrationProtocol.class);
            try {
                admin.updateNodeResource(
                        UpdateNodeResourceRequest.newInstance(Map.of(NodeId.fromString(nodeId), option)));
                return resources;
            } finally {
                RPC.stopProxy(admin);
            }
        });
    }

    private <T> Observation<T> withClient(Deadline deadline, ClientCall<T> call) {
        return call(deadline, configuration -> onClient(configuration, call));
    }

    private static <T> T onClient(Configuration configuration, ClientCall<T> call) throws IOException, YarnException {
        try (YarnClient client = YarnClient.createYarnClient()) {
            client.init(configuration);
            client.start();
            return call.on(client);
        }
    }

    private <T> Observation<T> call(Deadline deadline, Call<T> call) {
        return Pending.<T>start(() -> {
                    try {
                        Configuration configuration = impatient(deadline);
                        PrivilegedExceptionAction<T> action = () -> call.on(configuration);
                        return Observation.seen(credentials.user(configuration).doAs(action));
                    } catch (IOException
                            | UndeclaredThrowableException
                            | IllegalArgumentException
                            | YarnRuntimeException
                            | ServiceStateException failure) {
                        return explain(failure);
                    } catch (InterruptedException overdue) {
                        return Observation.timedOut();
                    }
                })
                .await(deadline);
    }

    private Configuration impatient(Deadline deadline) {
        int managers = WebAddresses.suffixes(folder::get).size();
        int patience = Math.max(1, deadline.timeoutMillis() / managers);
        Configuration copy = new Configuration(folder.hadoop());
        copy.setInt("yarn.resourcemanager.connect.max-wait.ms", 0);
        copy.setInt("yarn.resourcemanager.connect.retry-interval.ms", 10);
        copy.setInt("yarn.client.failover-max-attempts", managers - 1);
        copy.setInt("yarn.client.failover-sleep-base-ms", 1);
        copy.setInt("yarn.client.failover-sleep-max-ms", 1);
        copy.setInt("yarn.client.failover-retries", 0);
        copy.setInt("yarn.client.failover-retries-on-socket-timeouts", 0);
        copy.setInt("ipc.client.connect.max.retries", 0);
        copy.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
        copy.setInt("ipc.client.connect.timeout", Math.min(patience, CONNECT_MILLIS));
        copy.setInt("ipc.client.rpc-timeout.ms", patience);
        copy.setInt("ipc.maximum.response.length", 64 << 20);
        // The timeline client needs a web stack that is not shipped, and nothing here asks it anything.
        copy.setBoolean("yarn.timeline-service.enabled", false);
        return copy;
    }

    private static <T> Observation<T> explain(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            String text = cause.toString();
            if (cause instanceof ObstacleException) {
                break;
            } else if (text.contains("cannot authenticate via")
                    || text.contains("GSS initiate failed")
                    || text.contains("authentication is not enabled")) {
                return Observation.unseen(Obstacle.NOT_AUTHENTICATED, "it asks for a valid Kerberos ticket");
            } else if (text.contains("AccessControlException") || text.contains("AuthorizationException")) {
                return Observation.unseen(Obstacle.FORBIDDEN, "this user is not allowed to make that call");
            } else if (text.contains("StandbyException")) {
                return Observation.unseen(Obstacle.REFUSED, "it is on standby");
            }
        }
        return ObstacleException.unseen(failure);
    }
}

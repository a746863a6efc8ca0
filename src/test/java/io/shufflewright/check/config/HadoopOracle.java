package io.shufflewright.check.config;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Runs on a real Hadoop's classpath. Initialises a NodeManager from each file, starts its container manager with the
 * aux services, and answers with the services that run. It stops short of looking for a ResourceManager.
 */
public final class HadoopOracle {
    /** A file with this key first has the ResourceManager's code judge a request for that many cores. */
    static final String CORES = "oracle.cores";

    private HadoopOracle() {}

    public static void main(String[] files) {
        DefaultMetricsSystem.setMiniClusterMode(true);
        Oracle.answer(files, file -> {
            YarnConfiguration configuration = new YarnConfiguration();
            configuration.addResource(new Path(file));
            if (configuration.get(CORES) != null) {
                requestCores(configuration);
            }
            try (CompositeService nodeManager = Class.forName("org.apache.hadoop.yarn.server.nodemanager.NodeManager")
                    .asSubclass(CompositeService.class)
                    .getConstructor()
                    .newInstance()) {
                nodeManager.init(configuration);
                Service containers = nodeManager.getServices().stream()
                        .filter(service -> service.getClass().getSimpleName().equals("ContainerManagerImpl"))
                        .findFirst()
                        .orElseThrow(AssertionError::new);
                containers.start();
                Map<?, ?> running = (Map<?, ?>)
                        containers.getClass().getMethod("getAuxServiceMetaData").invoke(containers);
                return new TreeSet<Object>(running.keySet()).toString();
            }
        });
    }

    private static void requestCores(YarnConfiguration configuration) throws ReflectiveOperationException {
        Method check = Class.forName("org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils")
                .getDeclaredMethod("checkResourceRequestAgainstAvailableResource", Resource.class, Resource.class);
        check.setAccessible(true);
        check.invoke(
                null,
                Resource.newInstance(1024, configuration.getInt(CORES, 1)),
                ResourceUtils.fetchMaximumAllocationFromConfig(configuration));
    }
}

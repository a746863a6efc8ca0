package io.shufflewright.lab;

import static io.shufflewright.lab.FleetNetwork.names;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A lab of separate hosts, which needs root: the NodeManagers nm1, nm2 and nm3, the ResourceManagers rm1 and, on
 * request, rm2, and a client. Each has its own network, name, processes, files and OpenSSH server, on the usual ports.
 */
public final class FleetLab extends Lab {
    private static final List<LabHost.Names> NAMES = List.of(
            names("nm1", 11),
            names("nm2", 12),
            names("nm3", 13),
            names("rm1", 21),
            names("rm2", 22),
            names("client", 31));

    private static final LabHost.Names NM10 = names("nm10", 110);
    private static Optional<FleetLab> shared = Optional.empty();

    private final FleetNetwork network = new FleetNetwork(
            sandbox, Stream.concat(NAMES.stream(), Stream.of(NM10)).toList());
    private final List<LabHost> hosts = NAMES.stream().map(network::boot).toList();
    private final FleetSsh ssh = new FleetSsh(sandbox, hosts);
    private final List<Node> nodes = Stream.of("nm1", "nm2", "nm3")
            .map(name -> new Node(this, host(name), new Node.Ports(45454, 8040, 8042, 13562, 7337), 2048))
            .toList();
    private final List<LabResourceManager> managers = Stream.of("rm1", "rm2")
            .map(name -> new LabResourceManager(
                    this, host(name), new LabResourceManager.Ports(8032, 8030, 8031, 8033, 8088)))
            .toList();
    private final Set<LabHost> firewalled = new HashSet<>();
    private Optional<Realm> realm = Optional.empty();
    private Mode mode = Mode.PLAIN;

    private enum Mode {
        PLAIN,
        HIGHLY_AVAILABLE,
        SECURED
    }

    private FleetLab() {}

    /** This JVM's fleet as it is, which at first means hosts and OpenSSH but no YARN. */
    public static synchronized FleetLab shared() {
        shared = Optional.of(shared.orElseGet(FleetLab::new));
        return shared.orElseThrow();
    }

    /** This JVM's fleet, after a {@link #reset} to one setup for all nodes, or one for each. */
    public static FleetLab with(Setup... setups) {
        return resetShared(Mode.PLAIN, setups);
    }

    /** As {@link #with}, but with an HA pair: rm1 on standby and rm2 active. */
    public static FleetLab highlyAvailableWith(Setup... setups) {
        return resetShared(Mode.HIGHLY_AVAILABLE, setups);
    }

    /** As {@link #with}, but with Kerberos for RPC, and only HTTPS with SPNEGO for the web. */
    public static FleetLab securedWith(Setup... setups) {
        return resetShared(Mode.SECURED, setups);
    }

    /** As {@link #with}, but with a ResourceManager that has never seen a NodeManager, and none running. */
    public static FleetLab withoutNodeManagers(Setup... setups) {
        FleetLab fleet = shared();
        fleet.mode = Mode.PLAIN;
        fleet.resetWithoutNodeManagers(setups);
        return fleet;
    }

    private static FleetLab resetShared(Mode mode, Setup... setups) {
        FleetLab fleet = shared();
        fleet.mode = mode;
        fleet.reset(setups);
        return fleet;
    }

    public LabHost host(String name) {
        return hosts.stream().filter(host -> host.name().equals(name)).findAny().orElseThrow();
    }

    public FleetSsh ssh() {
        return ssh;
    }

    /** Starts the KDC when first asked for. Each host's /etc/krb5.conf then names it. */
    public Realm realm() {
        realm = Optional.of(realm.orElseGet(() -> new Realm(sandbox, host("rm2"), hosts)));
        return realm.orElseThrow();
    }

    /** Sets a stopped node up as nm10, whose name and address both begin with those of nm1. */
    public void renameToNm10(Node node, Setup setup) {
        node.host().shell("ip address replace \"$1/32\" dev eth0", NM10.address());
        node.write(setup.withHostName(NM10.fullName()));
    }

    /** Silently drops what {@code from} sends to a port of {@code to}, until the next reset or {@link #unblock}. */
    public void block(LabHost from, LabHost to, int port) {
        to.shell(
                "nft \"table ip lab { chain input { type filter hook input priority 0; ip saddr $1 tcp dport $2 drop; }; }\"",
                from.address(),
                port);
        firewalled.add(to);
    }

    public void unblock() {
        firewalled.forEach(host -> host.shell("nft delete table ip lab"));
        firewalled.clear();
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public LabResourceManager resourceManager() {
        return managers.get(mode == Mode.HIGHLY_AVAILABLE ? 1 : 0);
    }

    /** Only rm1, or with HA rm1 and rm2. */
    @Override
    public List<LabResourceManager> resourceManagers() {
        return mode == Mode.HIGHLY_AVAILABLE ? managers : managers.subList(0, 1);
    }

    @Override
    public LabHost client() {
        return host("client");
    }

    @Override
    List<LabHost> hosts() {
        return hosts;
    }

    @Override
    Path hostsFile() {
        return network.hostsFile();
    }

    @Override
    Map<String, Object> login() {
        return new TreeMap<>(
                Map.of("ssh.user", "root", "ssh.key", ssh.identityFile(), "ssh.known-hosts", ssh.knownHostsFile()));
    }

    @Override
    Map<String, String> clusterSite() {
        return switch (mode) {
            case PLAIN -> super.clusterSite();
            case HIGHLY_AVAILABLE -> pairSite();
            case SECURED -> HadoopXml.join(super.clusterSite(), realm().yarnSite());
        };
    }

    @Override
    Map<String, String> coreSite() {
        return mode == Mode.SECURED ? HadoopXml.join(super.coreSite(), realm().coreSite()) : super.coreSite();
    }

    @Override
    String scheme() {
        return mode == Mode.SECURED ? "https" : "http";
    }

    private Map<String, String> pairSite() {
        Map<String, String> site = HadoopXml.parse("""
                yarn.resourcemanager.ha.enabled=true
                yarn.resourcemanager.ha.automatic-failover.enabled=false
                yarn.resourcemanager.ha.rm-ids=rm1,rm2
                yarn.resourcemanager.cluster-id=lab
                yarn.client.failover-sleep-base-ms=100
                yarn.client.failover-sleep-max-ms=300
                """);
        managers.forEach(
                manager -> site.putAll(manager.addresses("." + manager.host().name())));
        return site;
    }

    @Override
    void beforeStart() {
        unblock();
        if (mode == Mode.SECURED) {
            realm().writeTlsSettings();
        }
        if (mode != Mode.HIGHLY_AVAILABLE) {
            managers.get(1).wipe();
        }
    }

    @Override
    void activate() {
        if (mode == Mode.HIGHLY_AVAILABLE) {
            client().start(client().remote(Layout.YARN), "rmadmin", "-transitionToActive", "rm2")
                    .awaitSuccess();
        }
    }
}

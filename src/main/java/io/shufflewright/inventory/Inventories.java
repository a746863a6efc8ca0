package io.shufflewright.inventory;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The inventories of one command. Each is read once: a dynamic one takes seconds, and may not answer the same twice. */
public final class Inventories {
    private final Map<List<Path>, Inventory> read = new HashMap<>();
    private final Map<String, String> environment;

    public Inventories(Map<String, String> environment) {
        this.environment = environment;
    }

    public Inventory in(List<Path> files) {
        return read.computeIfAbsent(
                files.stream().map(Path::toAbsolutePath).toList(), unused -> HostLists.inventory(files, environment));
    }
}

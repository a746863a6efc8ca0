package io.shufflewright.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SettingTableTest {
    @Property(seed = "1", tries = 50)
    void behavesAsAListWithAnOrderedMap(@ForAll Random random) {
        SettingTable table = new SettingTable();
        List<Setting> entries = new ArrayList<>();
        Map<String, Setting> inForce = new LinkedHashMap<>();
        for (int line = random.nextInt(1000); line > 0; line--) {
            String key = "k".repeat(random.nextInt(3)) + "中".repeat(random.nextInt(100));
            Setting setting = new Setting(key, "v".repeat(random.nextInt(300)), "file" + random.nextInt(3), line);
            boolean wins = random.nextInt(4) > 0;
            assertThat(table.find(key)).isEqualTo(Optional.ofNullable(inForce.get(key)));
            table.append(setting, wins);
            entries.add(setting);
            if (wins) {
                inForce.put(key, setting);
            }
        }

        assertThat(table).isEqualTo(entries);
        assertThat(table.inForce()).isEqualTo(List.copyOf(inForce.values()));
    }
}

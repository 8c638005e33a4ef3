package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;

/** Reaches the compactor through HiveServer2. */
record SqlCompactor(HiveSession hive) implements Compactor {
    private static final Pattern SETTING = Pattern.compile("(?i)[{ ]" + NO_AUTO_COMPACTION + "=(\\w*)");
    private static final Set<String> TYPES = Set.of("MINOR", "MAJOR");
    private static final int ERROR_COLUMN = 12;

    @Override
    public List<Entry> list() throws StoreException {
        // Hive 2 shows no id, so its start time gives the order. Old releases send their header as a row.
        int first = hive.dialect().major() > 2 ? 1 : 0;
        return hive.query("SHOW COMPACTIONS").stream()
                .map(row -> row.stream()
                        .map(cell -> cell.strip().replaceFirst("^---$", ""))
                        .toList())
                .filter(row -> row.size() > first + 6 && TYPES.contains(row.get(first + 3)))
                .map(row -> new Entry(
                        new TablePartition(new HiveName(row.get(first), row.get(first + 1)), row.get(first + 2)),
                        NumberUtils.toLong(row.get(first == 1 ? 0 : 6)),
                        row.get(first + 3).equals("MAJOR"),
                        row.get(first + 4).toLowerCase(Locale.ROOT),
                        row.size() > ERROR_COLUMN ? row.get(ERROR_COLUMN) : ""))
                .toList();
    }

    @Override
    public boolean isForbidden(HiveName table) throws StoreException {
        Matcher found = SETTING.matcher(hive.query("DESCRIBE DATABASE EXTENDED " + HiveQl.identifier(table.database()))
                + " " + hive.properties(table));
        return found.find() && Boolean.parseBoolean(found.group(1));
    }

    @Override
    public void request(DeltaCount count) throws StoreException {
        hive.write(
                "ALTER TABLE " + count.place().quoted() + " COMPACT " + (count.outgrewBase() ? "'major'" : "'minor'"));
    }
}

package io.hivesync.hive.acid;

import com.google.common.collect.Sets;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes one transaction's rows to a table, each in its partition and bucket. Rows wait in a buffer and only one file is
 * open at a time, so the heap does not grow with the number of files. A bucket that is written again gets a further
 * statement's delta. Call {@link #finish} before the commit.
 */
public final class TableWriter implements Closeable {
    /** This is the limit for one transaction. It equals Hive's default for one statement. */
    public static final int MOST_PARTITIONS = 1000;

    private static final long BUFFER_BYTES = 32 << 20;
    private static final int BYTES_PER_BUCKET = 200;

    private record Target(Part part, int bucket) {}

    /** A partition, or the whole of a table that has none. */
    private static final class Part {
        private final String name;
        private final Delta first;
        private final List<Delta> statements = new ArrayList<>();
        private final BitSet bucketsInLastStatement = new BitSet();

        Part(String name, Delta first) {
            this.name = name;
            this.first = first;
        }

        Delta lastStatement() {
            return statements.get(statements.size() - 1);
        }
    }

    private final AcidTransaction transaction;
    private final AcidTable table;
    private final BucketHash buckets;
    private final Map<List<String>, Part> parts = new HashMap<>();
    private final Map<Target, List<List<?>>> waiting = new LinkedHashMap<>();
    private long waitingBytes;
    private @Nullable Target open;

    /** Takes a transaction that has locked the table. */
    public TableWriter(AcidTransaction transaction, AcidTable table) throws UnfitTable {

        this.transaction = transaction;
        this.table = table;
        this.buckets = new BucketHash(table);
    }

    /** Whether the transaction can take these partitions too. */
    public boolean hasRoomFor(Set<List<String>> partitions) {
        return parts.size() + Sets.difference(partitions, parts.keySet()).size() <= MOST_PARTITIONS;
    }

    /** Finds or creates partitions, so that one that is unfit is refused before any row is taken. */
    public void prepare(Set<List<String>> partitions) throws IOException {
        for (List<String> values : partitions) {
            part(values);
        }
    }

    /**
     * Inserts a row of {@link Cells}.
     *
     * @param partition the values that {@link Partitioning#values} gives
     */
    public void insert(List<String> partition, List<?> row) throws IOException {
        List<List<?>> rows =
                waiting.computeIfAbsent(new Target(part(partition), buckets.of(row)), any -> new ArrayList<>());
        waitingBytes += Cells.heapBytes(row) + (rows.isEmpty() ? BYTES_PER_BUCKET : 0);
        rows.add(row);
        if (waitingBytes > BUFFER_BYTES) {
            writeWaiting();
        }
    }

    private Part part(List<String> values) throws IOException {
        Part part = parts.get(values);
        if (part == null) {
            if (parts.size() == MOST_PARTITIONS) {
                throw new UnfitTable("would get rows in more than " + MOST_PARTITIONS + " partitions at once");
            }
            part = new Part(Partitions.name(table, values), Delta.of(transaction, table, values));
            parts.put(values, part);
        }
        return part;
    }

    private void writeWaiting() throws IOException {
        if (open != null && waiting.containsKey(open)) {
            write(open, waiting.remove(open));
        }
        for (Map.Entry<Target, List<List<?>>> rows : waiting.entrySet()) {
            close();
            begin(rows.getKey());
            write(rows.getKey(), rows.getValue());
        }
        waiting.clear();
        waitingBytes = 0;
    }

    private void begin(Target target) throws UnfitTable {
        Part part = target.part();
        if (part.statements.isEmpty() || part.bucketsInLastStatement.get(target.bucket())) {

            part.statements.add(part.first.statement(part.statements.size()));
            part.bucketsInLastStatement.clear();
        }
        part.bucketsInLastStatement.set(target.bucket());
        open = target;
    }

    private static void write(Target target, List<List<?>> rows) throws IOException {
        Delta delta = target.part().lastStatement();
        for (List<?> row : rows) {
            delta.insert(target.bucket(), (columns, position) -> Cells.set(columns, position, row));
        }
        delta.flush();
    }

    /** Writes the buffered rows. It returns the number of deltas by partition name, which is empty for a table without partitions. */
    public Map<String, Integer> finish() throws IOException {
        writeWaiting();
        close();
        return parts.values().stream().collect(Collectors.toMap(part -> part.name, part -> part.statements.size()));
    }

    @Override
    public void close() throws IOException {
        Target closing = open;
        open = null;
        if (closing != null) {
            closing.part().lastStatement().close();
        }
    }
}

package io.hivesync.nifi.sink;

import io.hivesync.format.BadBatch;
import io.hivesync.format.BatchHeader;
import io.hivesync.model.Cut;
import io.hivesync.model.Part;
import io.hivesync.model.TableId;
import io.hivesync.order.RoundChoice;
import io.hivesync.order.Stragglers;
import io.hivesync.sink.Sink;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.FlowFileFilter.FlowFileFilterResult;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** The FlowFiles that wait for PutHiveChanges, looked over once and then taken by choice. */
final class SinkQueue {
    // This is half of NiFi's usual back pressure, which would stop capture for every table.
    private static final int CROWD = 5_000;
    private static final long CROWD_BYTES = 512L << 20;

    // Stragglers still hold their rows, so each halves the budget, down to a sixteenth.
    private static final int MOST_HALVINGS = 4;

    private record Entry(
            long id,
            TableId table,
            long number,
            @Nullable Part part,
            @Nullable Cut cut,
            long size,
            long heapBytes) {
        Object unit() {
            return Stragglers.tableOf(table);
        }
    }

    private final ProcessSession session;
    private final Sink sink;
    private final Stragglers stragglers;
    private final List<Entry> entries = new ArrayList<>();
    private final Set<Long> unreadable = new HashSet<>();

    SinkQueue(ProcessSession session, Sink sink) {
        this.session = session;
        this.sink = sink;
        this.stragglers = sink.stragglers();
        session.get(flowFile -> {
            try {
                entries.add(entryOf(flowFile));
            } catch (BadBatch e) {
                unreadable.add(flowFile.getId());
            }
            return FlowFileFilterResult.REJECT_AND_CONTINUE;
        });
    }

    private Entry entryOf(FlowFile flowFile) throws BadBatch {
        Map<String, String> attributes = flowFile.getAttributes();

        long definitionBytes =
                2L * attributes.getOrDefault(BatchHeader.DEFINITION, "").length();
        long heapBytes = Math.max(flowFile.getSize(), BatchHeader.heapBytesOf(attributes)) + definitionBytes;
        return new Entry(
                flowFile.getId(),
                BatchHeader.tableOf(attributes),
                BatchHeader.numberOf(attributes),
                BatchHeader.partOf(attributes),
                BatchHeader.cutOf(attributes),
                flowFile.getSize(),
                heapBytes);
    }

    private boolean isWritten(Entry entry) {
        return stragglers.isWritten(entry.table(), entry.number(), entry.part());
    }

    /**
     * Takes a fair share of each table that is neither pausing nor still being written, and every FlowFile that is no
     * batch.
     */
    List<FlowFile> takeRound(long heapBytes) {
        Set<Object> nearlyDone =
                entries.stream().filter(this::isWritten).map(Entry::unit).collect(Collectors.toSet());
        List<RoundChoice.Queued> queue = entries.stream()
                .map(entry -> new RoundChoice.Queued(
                        entry.id(),
                        entry.table(),
                        entry.number(),
                        entry.part(),
                        entry.cut(),
                        entry.heapBytes(),
                        sink.isReady(entry.table()) && (isWritten(entry) || !nearlyDone.contains(entry.unit()))))
                .toList();
        Set<Long> chosen = new HashSet<>(unreadable);
        chosen.addAll(sink.choice().choose(queue, heapBytes >> Math.min(stragglers.running(), MOST_HALVINGS)));
        return take(chosen);
    }

    long heapBytesOf(List<FlowFile> taken) {
        Set<Long> ids = taken.stream().map(FlowFile::getId).collect(Collectors.toSet());
        return entries.stream()
                .filter(entry -> ids.contains(entry.id()))
                .mapToLong(Entry::heapBytes)
                .sum();
    }

    /** Returns whether a table other than these could have a round. */
    boolean hasReadyBesides(Set<TableId> tables) {
        Set<Object> units = tables.stream().map(Stragglers::tableOf).collect(Collectors.toSet());
        return entries.stream().anyMatch(entry -> sink.isReady(entry.table()) && !units.contains(entry.unit()));
    }

    /** Takes the FlowFiles of the stuck table that has the most, if those of stuck tables are about to fill the queue. */
    List<FlowFile> takeCrowd() {
        List<Entry> stuck =
                entries.stream().filter(entry -> sink.isStuck(entry.table())).toList();
        if (weightOf(stuck) < 1) {
            return List.of();
        }
        List<Entry> most = Collections.max(
                stuck.stream().collect(Collectors.groupingBy(Entry::table)).values(),
                Comparator.comparingDouble(SinkQueue::weightOf));
        return take(most.stream().map(Entry::id).collect(Collectors.toSet()));
    }

    /**
     * Takes some batches with cuts of the tables that are not ready, if those are about to fill the queue. Each table keeps its first,
     * which brings it its next round.
     */
    List<FlowFile> takeToHold(long heapBytes) {
        List<Entry> waiting = entries.stream()
                .filter(entry -> entry.cut() != null && !sink.isReady(entry.table()) && !isWritten(entry))
                .toList();
        Set<TableId> seen = new HashSet<>();
        Set<Long> chosen = new HashSet<>();
        long room = weightOf(waiting) < 1 ? 0 : heapBytes / 2;
        for (Entry entry : waiting) {
            if (room > 0 && !seen.add(entry.table())) {
                chosen.add(entry.id());
                room -= entry.heapBytes();
            }
        }
        return take(chosen);
    }

    private static double weightOf(List<Entry> some) {
        return Math.max(
                (double) some.size() / CROWD,
                (double) some.stream().mapToLong(Entry::size).sum() / CROWD_BYTES);
    }

    // Each call reads one of the incoming queues.
    private List<FlowFile> take(Set<Long> ids) {
        List<FlowFile> taken = new ArrayList<>();
        boolean more = true;
        while (more && taken.size() < ids.size()) {
            more = taken.addAll(session.get(flowFile -> ids.contains(flowFile.getId())
                    ? FlowFileFilterResult.ACCEPT_AND_CONTINUE
                    : FlowFileFilterResult.REJECT_AND_CONTINUE));
        }
        return taken;
    }
}

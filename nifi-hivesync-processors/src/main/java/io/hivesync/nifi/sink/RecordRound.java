package io.hivesync.nifi.sink;

import io.hivesync.format.BatchHeader;
import io.hivesync.format.records.RecordSources;
import io.hivesync.hive.records.BadRecords;
import io.hivesync.hive.records.RecordBatch;
import io.hivesync.hive.records.RecordSink;
import io.hivesync.model.HiveName;
import io.hivesync.model.RowCounts;
import io.hivesync.nifi.common.Counter;
import io.hivesync.nifi.common.Relationships;
import io.hivesync.store.StoreException;
import io.hivesync.util.AbandonableCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.FlowFileFilter;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.jspecify.annotations.Nullable;

/** One round of PutHiveChanges with plain records: the FlowFiles that wait for one table, in one transaction. */
public final class RecordRound {
    private static final int MOST_FLOWFILES = 10_000;

    private final ProcessContext context;
    private final ProcessSession session;
    private final AbandonableCalls calls;
    private final RecordSink sink;
    private final ComponentLog log;
    private @Nullable HiveName table;
    private long bytesLeft;
    private int flowFilesLeft = MOST_FLOWFILES;

    public RecordRound(
            ProcessContext context, ProcessSession session, AbandonableCalls calls, RecordSink sink, ComponentLog log) {
        this.context = context;
        this.session = session;
        this.calls = calls;
        this.sink = sink;
        this.log = log;
    }

    public void run(@Nullable RecordReaderFactory readers, long maxBytes) {
        bytesLeft = maxBytes;
        List<FlowFile> taken = session.get(this::choose);
        if (taken.isEmpty()) {
            context.yield();
        }
        RecordSources sources = new RecordSources(readers, log);
        List<FlowFile> accepted = new ArrayList<>();
        List<RecordBatch> loads = new ArrayList<>();
        for (FlowFile flowFile : taken) {
            Map<String, String> attributes = flowFile.getAttributes();
            try {
                tableOf(flowFile);
                loads.add(new RecordBatch(
                        sources.of(
                                attributes,
                                flowFile.getSize(),
                                () -> calls.onWaitingThread(() -> session.read(flowFile))),
                        RecordProperties.staticValues(context, attributes)));
                accepted.add(flowFile);
            } catch (BadRecords e) {
                fail(flowFile, String.valueOf(e.getMessage()));
            }
        }
        if (table != null && !loads.isEmpty()) {
            append(table, accepted, loads);
        }
    }

    private HiveName tableOf(FlowFile flowFile) throws BadRecords {
        if (BatchHeader.isPresent(flowFile.getAttributes())) {
            throw new BadRecords("This is a batch of changes, and Table Name is for plain records. Send it to a"
                    + " PutHiveChanges that has no Table Name.");
        }
        return RecordProperties.table(context, flowFile.getAttributes());
    }

    private FlowFileFilter.FlowFileFilterResult choose(FlowFile flowFile) {
        try {
            HiveName own = tableOf(flowFile);
            if (table == null ? !sink.isReady(own) : !own.equals(table)) {
                return FlowFileFilter.FlowFileFilterResult.REJECT_AND_CONTINUE;
            }
            table = own;
        } catch (BadRecords e) {
            // It is taken, to be routed to failure.
        }
        bytesLeft -= flowFile.getSize();
        flowFilesLeft--;
        return isFull()
                ? FlowFileFilter.FlowFileFilterResult.ACCEPT_AND_TERMINATE
                : FlowFileFilter.FlowFileFilterResult.ACCEPT_AND_CONTINUE;
    }

    private boolean isFull() {
        return bytesLeft <= 0 || flowFilesLeft == 0;
    }

    private void append(HiveName name, List<FlowFile> flowFiles, List<RecordBatch> loads) {
        List<RecordBatch.Fate> fates;
        try {
            fates = calls.call(() -> sink.append(name, loads));
        } catch (StoreException e) {
            session.transfer(flowFiles);
            log.warn(e.getMessage() + " FlowFiles stay in their queue. The next try is in "
                    + sink.failed(name, e).toSeconds() + " s.");
            return;
        }
        if (isFull()) {
            sink.hurry(name);
        }
        for (int i = 0; i < fates.size(); i++) {
            if (fates.get(i) instanceof RecordBatch.Written written) {
                FlowFile done = session.putAttribute(
                        session.removeAttribute(flowFiles.get(i), Relationships.ERROR_ATTRIBUTE),
                        "record.count",
                        String.valueOf(written.records()));
                session.getProvenanceReporter().send(done, "hive://" + name);
                Counter.add(session, new RowCounts(written.records(), 0, 0, 0, 0, 0));
                session.transfer(done, Relationships.SUCCESS);
            } else if (fates.get(i) instanceof RecordBatch.Refused refused) {
                fail(flowFiles.get(i), "Cannot write to " + name + ". " + refused.reason());
            } else {
                session.transfer(flowFiles.get(i));
            }
        }
    }

    private void fail(FlowFile flowFile, String reason) {
        log.error(reason + " The FlowFile " + flowFile.getAttribute("uuid") + " is routed to failure.");
        Counter.REFUSED.add(session, 1);
        session.transfer(
                session.penalize(session.putAttribute(flowFile, Relationships.ERROR_ATTRIBUTE, reason)),
                Relationships.FAILURE);
    }
}

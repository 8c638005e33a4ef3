package io.hivesync.nifi.capture;

import io.hivesync.format.stock.EventFlowFile;
import io.hivesync.format.stock.StockEvents;
import io.hivesync.model.Change;
import io.hivesync.model.RowCounts;
import io.hivesync.model.SourceEvent;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.nifi.common.Counter;
import io.hivesync.nifi.common.Relationships;
import java.io.IOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** Writes Stock JSON, with one FlowFile for each transaction or for a number of events of one type and table. */
final class EventOutput implements CaptureOutput {
    /** Passing this as the number of events gives one FlowFile for each transaction. */
    static final int WHOLE_TRANSACTIONS = 0;

    private final ProcessSession session;
    private final StockEvents format;
    private final int eventsPerFlowFile;
    private final String source;
    private @Nullable EventFlowFile open;
    private @Nullable SourceEvent previous;

    EventOutput(ProcessSession session, StockEvents format, int eventsPerFlowFile, String source) {
        this.session = session;
        this.format = format;
        this.eventsPerFlowFile = eventsPerFlowFile;
        this.source = source;
    }

    @Override
    public boolean write(Delivery delivery) throws IOException {
        long id = delivery.events().firstId();
        for (SourceEvent event : delivery.events().list()) {
            if (open == null || previous == null || !belongsAfter(previous, event, open.events())) {
                finish();
                var shape = eventsPerFlowFile == 1 ? EventFlowFile.Shape.OBJECT : EventFlowFile.Shape.ARRAY;
                open = new EventFlowFile(session, session.create(), shape);
            }
            open.add(json -> format.write(event, json), format.attributesOf(event, id++));
            previous = event;
        }
        count(delivery.events().list());
        if (eventsPerFlowFile == WHOLE_TRANSACTIONS && delivery.events().continued()) {
            return false;
        }
        finish();
        return true;
    }

    private void count(List<SourceEvent> events) {
        IdentityHashMap<TableDefinition, List<Change>> byShape = new IdentityHashMap<>();
        for (SourceEvent event : events) {
            if (event instanceof SourceEvent.RowChanged row) {
                byShape.computeIfAbsent(row.definition(), any -> new ArrayList<>())
                        .add(row.change());
            }
        }
        byShape.forEach((definition, changes) -> Counter.add(session, RowCounts.of(definition, changes)));
    }

    private boolean belongsAfter(SourceEvent last, SourceEvent event, long eventsSoFar) {

        if (eventsPerFlowFile == WHOLE_TRANSACTIONS) {
            return last.origin().transaction().equals(event.origin().transaction());
        }
        return eventsSoFar < eventsPerFlowFile
                && StockEvents.tableOf(last).equals(StockEvents.tableOf(event))
                && StockEvents.typeOf(last).equals(StockEvents.typeOf(event));
    }

    @Override
    public void close() throws IOException {
        finish();
    }

    private void finish() throws IOException {
        if (open != null) {
            FlowFile flowFile = open.finish();
            session.getProvenanceReporter().receive(flowFile, "mysql://" + source);
            session.transfer(flowFile, Relationships.SUCCESS);
            open = null;
        }
    }
}

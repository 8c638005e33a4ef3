package io.hivesync.nifi.route;

import io.hivesync.format.BadBatch;
import io.hivesync.format.BatchHeader;
import io.hivesync.format.BatchReader;
import io.hivesync.format.BatchWriter;
import io.hivesync.format.stock.EventFlowFile;
import io.hivesync.format.stock.StockInput;
import io.hivesync.model.Batch;
import io.hivesync.model.Operation;
import io.hivesync.nifi.capture.BatchOutput;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;

/** Routes batches and stock events. A FlowFile whose changes all go the same way is not rewritten. */
public record Router(ProcessSession session, Routes routes, BatchReader reader, BatchWriter writer) {
    public void route(FlowFile flowFile) throws IOException, BadBatch {
        if (BatchHeader.isPresent(flowFile.getAttributes())) {
            routeBatch(flowFile);
        } else {
            routeEvents(flowFile);
        }
    }

    private void routeBatch(FlowFile flowFile) throws IOException, BadBatch {
        BatchHeader header = BatchHeader.parse(flowFile.getAttributes());
        Set<Relationship> byTable = routes.ofTable(header.naming().name());
        Set<Operation> operations = header.part() == null
                ? header.operations()
                : Set.of(header.part().operation());
        if (!byTable.isEmpty()) {
            pass(flowFile, byTable);
        } else if (operations.size() <= 1) {
            pass(
                    flowFile,
                    Set.of(operations.stream().findFirst().map(Router::routeOf).orElse(Routes.DDL)));
        } else {
            Batch batch;
            try (InputStream content = session.read(flowFile)) {
                batch = reader.read(flowFile.getAttributes(), content, flowFile.getSize());
            }
            BatchOutput output = new BatchOutput(session, writer);
            batch.splitByOperation()
                    .forEach((operation, part) ->
                            session.transfer(output.fill(session.create(flowFile), part), routeOf(operation)));
            session.remove(flowFile);
        }
    }

    private static Relationship routeOf(Operation operation) {
        return Routes.ofType(operation.label());
    }

    // The first pass also proves that the content is whole, so that no part of a bad FlowFile is sent on.
    private void routeEvents(FlowFile flowFile) throws IOException, BadBatch {
        Set<Set<Relationship>> ways = new HashSet<>();
        readEvents(flowFile, event -> ways.add(routes.of(event)));
        if (ways.size() == 1) {
            pass(flowFile, ways.iterator().next());
            return;
        }
        for (Relationship route : ways.stream().flatMap(Set::stream).collect(Collectors.toSet())) {
            EventFlowFile part = new EventFlowFile(session, session.create(flowFile), EventFlowFile.Shape.ARRAY);
            readEvents(flowFile, event -> {
                if (routes.of(event).contains(route)) {
                    part.add(event::writeTo, event.attributes());
                }
            });
            session.transfer(part.finish(), route);
        }
        session.remove(flowFile);
    }

    private void readEvents(FlowFile flowFile, StockInput.Visitor visitor) throws IOException, BadBatch {
        try (InputStream content = session.read(flowFile)) {
            StockInput.read(content, visitor);
        }
    }

    private void pass(FlowFile flowFile, Set<Relationship> ways) {
        Iterator<Relationship> way = ways.iterator();
        Relationship first = way.next();
        way.forEachRemaining(other -> session.transfer(session.clone(flowFile), other));
        session.getProvenanceReporter().route(flowFile, first);
        session.transfer(flowFile, first);
    }
}

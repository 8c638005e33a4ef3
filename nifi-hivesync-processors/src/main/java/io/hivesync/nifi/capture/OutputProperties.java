package io.hivesync.nifi.capture;

import io.hivesync.format.stock.StockEvents;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.nifi.common.Descriptors;
import java.util.List;
import java.util.Optional;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.serialization.RecordSetWriterFactory;

/** The properties that say what capture's FlowFiles look like. */
public final class OutputProperties {
    private static final String RECORDS = "Records";
    private static final String STOCK_JSON = "Stock JSON";

    private enum Strategy {
        MAX_EVENTS_PER_FLOWFILE,
        ONE_TRANSACTION_PER_FLOWFILE
    }

    static final PropertyDescriptor FORMAT = Descriptors.choice("Output Format", RECORDS, STOCK_JSON)
            .description(
                    "Records are batches for PutHiveChanges. Stock JSON is the events and attributes of NiFi's own CaptureChangeMySQL.")
            .build();
    static final PropertyDescriptor RECORD_WRITER = Descriptors.service("Record Writer", RecordSetWriterFactory.class)
            .description("Writes the records. Without one, they are Avro with the schema inside.")
            .dependsOn(FORMAT, RECORDS)
            .build();
    static final PropertyDescriptor STRATEGY = Descriptors.choice(
                    "Event Processing Strategy", Strategy.MAX_EVENTS_PER_FLOWFILE)
            .description("Whether a FlowFile holds up to a number of events, or one whole transaction.")
            .dependsOn(FORMAT, STOCK_JSON)
            .build();
    static final PropertyDescriptor EVENTS_PER_FLOWFILE = Descriptors.withDefault("Events Per FlowFile", "1")
            .description(
                    "The most events in a FlowFile, all of one type and table. Above 1, the content is a JSON array.")
            .addValidator(StandardValidators.POSITIVE_INTEGER_VALIDATOR)
            .dependsOn(STRATEGY, Strategy.MAX_EVENTS_PER_FLOWFILE.name())
            .build();
    static final PropertyDescriptor BEGIN_COMMIT = stockFlag(
            "Include Begin/Commit Events",
            "Whether the rows of a transaction stand between a begin and a commit event.");
    static final PropertyDescriptor DDL = stockFlag(
            "Include DDL Events", "Whether statements that create, change, empty or drop a captured table are events.");
    static final PropertyDescriptor USE_GTID = stockFlag(
            "Use Binlog GTID",
            "Whether events give their position as a GTID set. Capture itself resumes by GTID wherever the server has them.");
    static final PropertyDescriptor COPY_AGAIN = stockFlag(
            "Copy Again As Inserts",
            "What to do when a table changes in a way that the binlog holds no rows for. False reports an error for it. True"
                    + " sends all its rows again as insert events, which cannot tell of rows that have gone.");
    static final PropertyDescriptor FIRST_ID = Descriptors.property("Initial Sequence ID")
            .description("The cdc.sequence.id of the first event, where there is no state. Empty is 0.")
            .addValidator(StandardValidators.createLongValidator(0, Long.MAX_VALUE, true))
            .dependsOn(FORMAT, STOCK_JSON)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            FORMAT, RECORD_WRITER, STRATEGY, EVENTS_PER_FLOWFILE, BEGIN_COMMIT, DDL, USE_GTID, COPY_AGAIN, FIRST_ID);

    private OutputProperties() {}

    private static PropertyDescriptor stockFlag(String name, String description) {
        return Descriptors.withDefault(name, "false")
                .description(description)
                .allowableValues("true", "false")
                .dependsOn(FORMAT, STOCK_JSON)
                .build();
    }

    static Optional<EventSettings> events(PropertyContext context) {
        if (!Descriptors.text(context, FORMAT).equals(STOCK_JSON)) {
            return Optional.empty();
        }
        return Optional.of(new EventSettings(
                context.getProperty(BEGIN_COMMIT).asBoolean(),
                context.getProperty(DDL).asBoolean(),
                context.getProperty(COPY_AGAIN).asBoolean(),
                Descriptors.number(context, FIRST_ID).orElse(0)));
    }

    public static CaptureOutput output(PropertyContext context, ProcessSession session, ComponentLog log) {
        if (events(context).isEmpty()) {
            return new BatchOutput(session, Descriptors.batchWriter(context, RECORD_WRITER, log));
        }
        boolean transactions =
                Strategy.valueOf(Descriptors.text(context, STRATEGY)) == Strategy.ONE_TRANSACTION_PER_FLOWFILE;
        int most = transactions
                ? EventOutput.WHOLE_TRANSACTIONS
                : context.getProperty(EVENTS_PER_FLOWFILE).asInteger();
        boolean byGtid = context.getProperty(USE_GTID).asBoolean();
        StockEvents format = new StockEvents(byGtid ? StockEvents.Positions.BY_GTID : StockEvents.Positions.BY_FILE);
        List<Node> nodes = Node.parseList(Descriptors.text(context, SourceProperties.NODES));
        return new EventOutput(session, format, most, nodes.get(0).toString());
    }
}

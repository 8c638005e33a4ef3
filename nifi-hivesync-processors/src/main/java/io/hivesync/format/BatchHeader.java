package io.hivesync.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.Change;
import io.hivesync.model.Copied;
import io.hivesync.model.Coverage;
import io.hivesync.model.Cut;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Part;
import io.hivesync.model.Phase;
import io.hivesync.model.RowCounts;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.util.Json;
import java.io.IOException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything of a batch except its rows. It travels in the FlowFile's attributes.
 *
 * @param rows how many records the content must hold
 * @param operations the operations of the whole batch, even if this FlowFile holds only one part of it
 */
public record BatchHeader(
        TableId table,
        Naming naming,
        TableDefinition definition,
        Coverage coverage,
        int rows,
        Set<Operation> operations,
        @Nullable Part part,
        Map<Operation, Long> lastWith,
        RowCounts tally,
        @Nullable Cut cut,
        List<Cascade> cascades) {

    public static final String DATABASE = "hivesync.database";
    public static final String TABLE = "hivesync.table";
    public static final String DEFINITION = "hivesync.table.definition";

    public static final String TARGET = "hivesync.target";
    private static final String FORMAT = "hivesync.format";
    private static final String SOURCE = "hivesync.source";
    private static final String SOURCE_TIME = "hivesync.source.time";
    private static final String CREATED = "hivesync.table.created";
    private static final String FIRST_DATABASE = "hivesync.table.first.database";
    private static final String FIRST_TABLE = "hivesync.table.first.name";
    private static final String FIRST_NAMED = "hivesync.table.first.named";
    private static final String FIRST_TARGET = "hivesync.table.first.target";
    private static final String WHOLE_TARGET = "hivesync.table.target";
    private static final String NAMED = "hivesync.table.named";
    private static final String PHASE = "hivesync.table.phase";
    private static final String FLOOR = "hivesync.table.floor";
    private static final String COPIED = "hivesync.copy.rows";
    private static final String ESTIMATE = "hivesync.copy.estimate";
    private static final String NUMBER = "hivesync.batch.number";
    private static final String PREVIOUS = "hivesync.batch.previous";
    private static final String SETTLED = "hivesync.batch.settled";
    private static final String ROWS = "hivesync.batch.rows";
    private static final String OPERATIONS = "hivesync.batch.operations";
    private static final String PART = "hivesync.batch.part";
    private static final String HEAP_BYTES = "hivesync.batch.bytes";

    private static final String CUT_PREVIOUS = "hivesync.cut.previous";
    private static final String CUT_SIZE = "hivesync.cut.size";
    private static final String CUT_NEXT = "hivesync.cut.next";
    private static final String CUT_OPEN = "hivesync.cut.open";
    private static final String CASCADES = "hivesync.batch.cascades";
    private static final String CURRENT_FORMAT = "1";

    // An older sink would pass over the cascades, and so must refuse such a batch.
    private static final String FORMAT_WITH_CASCADES = "2";
    // MySQL's widest table, with the longest comment on each column, takes less than a third of this.
    private static final int LONGEST_ATTRIBUTE = 16_000_000;

    // NiFi keeps the attributes of queued FlowFiles in its heap. The definition is the largest, so a table's batches
    // share one string.
    private static final LoadingCache<TableDefinition, String> DEFINITIONS =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(definition -> Json.print(definition)));

    static Map<String, String> attributesOf(Batch batch) {
        Coverage coverage = batch.coverage();
        long heapBytes = batch.changes().stream().mapToLong(Change::heapBytes).sum()
                + batch.cascades().stream().mapToLong(Cascade::heapBytes).sum();
        Map<String, String> attributes = new HashMap<>();
        attributes.put(FORMAT, batch.cascades().isEmpty() ? CURRENT_FORMAT : FORMAT_WITH_CASCADES);
        if (!batch.cascades().isEmpty()) {
            attributes.put(CASCADES, Json.compress(batch.cascades()));
        }
        attributes.put(SOURCE, batch.table().source());
        attributes.put(SOURCE_TIME, Long.toString(coverage.sourceTime()));
        attributes.put(DATABASE, batch.naming().name().database());
        attributes.put(TABLE, batch.naming().name().table());
        attributes.put(NAMED, batch.naming().since().toString());
        attributes.put(TARGET, batch.naming().target().table().toString());
        attributes.put(WHOLE_TARGET, Json.print(batch.naming().target()));
        attributes.put(FIRST_TARGET, Json.print(batch.table().target()));
        attributes.put(FIRST_DATABASE, batch.table().firstName().database());
        attributes.put(FIRST_TABLE, batch.table().firstName().table());
        attributes.put(FIRST_NAMED, batch.table().first().since().toString());
        attributes.put(CREATED, batch.table().created().toString());
        attributes.put(DEFINITION, DEFINITIONS.getUnchecked(batch.definition()));
        attributes.put(PHASE, coverage.phase().name().toLowerCase(Locale.ROOT));
        attributes.put(FLOOR, coverage.floor().toString());
        if (coverage.phase() == Phase.COPYING) {
            attributes.put(COPIED, Long.toString(coverage.copied().rows()));
            attributes.put(ESTIMATE, Long.toString(coverage.copied().estimate()));
        }
        attributes.put(NUMBER, Long.toString(coverage.number()));
        attributes.put(PREVIOUS, Long.toString(coverage.previous()));
        batch.lastWith()
                .forEach((operation, number) -> attributes.put(PREVIOUS + "." + operation.label(), number.toString()));
        attributes.put(SETTLED, coverage.settled().toString());
        attributes.put(ROWS, Integer.toString(batch.changes().size()));
        Part part = batch.part();
        Set<Operation> operations = part == null ? batch.operations() : part.all();
        attributes.put(OPERATIONS, operations.stream().map(Operation::label).collect(joining(",")));
        if (part != null) {
            attributes.put(PART, part.operation().label());
        }
        Cut cut = batch.cut();
        if (cut != null) {
            attributes.put(CUT_PREVIOUS, Long.toString(cut.previous()));
            attributes.put(CUT_SIZE, Integer.toString(cut.size()));
            attributes.put(CUT_NEXT, cut.next().toString());
            attributes.put(CUT_OPEN, Boolean.toString(cut.open()));
        }
        attributes.put(HEAP_BYTES, Long.toString(heapBytes));
        for (RowCounts.Kind kind : RowCounts.Kind.values()) {
            attributes.put(nameOf(kind), Long.toString(batch.tally().count(kind)));
        }
        attributes.put("record.count", Integer.toString(batch.changes().size()));
        return attributes;
    }

    public static BatchHeader parse(Map<String, String> attributes) throws BadBatch {
        String format = read(attributes, FORMAT, text -> text);
        if (!format.equals(CURRENT_FORMAT) && !format.equals(FORMAT_WITH_CASCADES)) {
            throw new BadBatch(
                    "The FlowFile has format " + format + ", which a newer HiveSync wrote. Install that version here.");
        }
        long previous = read(attributes, PREVIOUS, Long::parseLong);
        Sequence settled = read(attributes, SETTLED, Sequence::parse);
        Sequence floor = read(attributes, FLOOR, Sequence::parse);
        Phase phase = read(attributes, PHASE, text -> Phase.valueOf(text.toUpperCase(Locale.ROOT)));
        long time = read(attributes, SOURCE_TIME, Long::parseLong);
        Copied copied = phase == Phase.COPYING
                ? new Copied(read(attributes, COPIED, Long::parseLong), read(attributes, ESTIMATE, Long::parseLong))
                : Copied.NOTHING;
        Set<Operation> operations = operationsOf(attributes);
        return new BatchHeader(
                tableOf(attributes),
                readNaming(attributes, DATABASE, TABLE, WHOLE_TARGET, NAMED),
                readJson(attributes, DEFINITION, TableDefinition.class),
                read(
                        attributes,
                        NUMBER,
                        text -> new Coverage(previous, Long.parseLong(text), settled, floor, phase, time, copied)),
                read(attributes, ROWS, Integer::parseInt),
                operations,
                partOf(attributes),
                readLastWith(attributes, previous),
                readTally(attributes),
                cutOf(attributes),
                format.equals(FORMAT_WITH_CASCADES)
                        ? read(attributes, CASCADES, text -> List.of(Json.decompress(text, Cascade[].class)))
                        : List.of());
    }

    private static Set<Operation> operationsOf(Map<String, String> attributes) throws BadBatch {
        return read(
                attributes,
                OPERATIONS,
                text -> Stream.of(text.split(",", -1))
                        .filter(label -> !label.isEmpty())
                        .map(Operation::ofLabel)
                        .collect(Collectors.toSet()));
    }

    public static long numberOf(Map<String, String> attributes) throws BadBatch {
        return read(attributes, NUMBER, Long::parseLong);
    }

    public static @Nullable Part partOf(Map<String, String> attributes) throws BadBatch {
        if (!attributes.containsKey(PART)) {
            return null;
        }
        Set<Operation> operations = operationsOf(attributes);
        return read(attributes, PART, text -> new Part(Operation.ofLabel(text), operations));
    }

    public static @Nullable Cut cutOf(Map<String, String> attributes) throws BadBatch {
        return attributes.containsKey(CUT_OPEN)
                ? new Cut(
                        read(attributes, CUT_PREVIOUS, Long::parseLong),
                        read(attributes, CUT_SIZE, Integer::parseInt),
                        read(attributes, CUT_OPEN, Boolean::parseBoolean),
                        read(attributes, CUT_NEXT, Sequence::parse))
                : null;
    }

    // The name is interned because every queued FlowFile holds it in the heap.
    private static String nameOf(RowCounts.Kind kind) {
        return ("hivesync." + kind.label('.')).intern();
    }

    private static RowCounts readTally(Map<String, String> attributes) throws BadBatch {
        Map<RowCounts.Kind, Long> counts = new EnumMap<>(RowCounts.Kind.class);
        for (RowCounts.Kind kind : RowCounts.Kind.values()) {
            counts.put(kind, read(attributes, nameOf(kind), Long::parseLong));
        }
        return RowCounts.of(kind -> requireNonNull(counts.get(kind)));
    }

    private static Map<Operation, Long> readLastWith(Map<String, String> attributes, long previous) throws BadBatch {
        Map<Operation, Long> lastWith = new EnumMap<>(Operation.class);
        for (Operation operation : Operation.values()) {
            String name = PREVIOUS + "." + operation.label();
            if (attributes.containsKey(name)) {
                lastWith.put(
                        operation,
                        read(attributes, name, text -> Objects.checkIndex(Long.parseLong(text), previous + 1)));
            }
        }
        return lastWith;
    }

    /** Returns whether a FlowFile claims to be a batch. */
    public static boolean isPresent(Map<String, String> attributes) {
        return attributes.containsKey(FORMAT);
    }

    public static TableId tableOf(Map<String, String> attributes) throws BadBatch {
        return new TableId(
                read(attributes, SOURCE, text -> text),
                readNaming(attributes, FIRST_DATABASE, FIRST_TABLE, FIRST_TARGET, FIRST_NAMED),
                read(attributes, CREATED, Sequence::parse));
    }

    private static Naming readNaming(
            Map<String, String> attributes, String database, String table, String target, String since)
            throws BadBatch {
        return new Naming(
                new TableName(read(attributes, database, text -> text), read(attributes, table, text -> text)),
                readJson(attributes, target, Target.class),
                read(attributes, since, Sequence::parse));
    }

    /** Returns the heap that the rows will take once they are read, however well the content is compressed. */
    public static long heapBytesOf(Map<String, String> attributes) throws BadBatch {
        return read(attributes, HEAP_BYTES, Long::parseLong);
    }

    /** Refuses content that is not the whole batch, since the watermark would pass rows that never arrived. */
    Batch toBatch(List<Change> changes) throws BadBatch {
        if (changes.size() != rows) {
            throw new BadBatch(
                    "The batch was made with " + rows + " records and arrived with "
                            + (changes.size() > rows ? "more" : Integer.toString(changes.size()))
                            + ". Only RouteChangeEvents may split a batch; other processors must not split, filter or merge its records.");
        }
        return with(changes);
    }

    Batch with(List<Change> changes) {
        return new Batch(table, naming, definition, coverage, changes, part, lastWith, tally, cut, cascades);
    }

    private static <T> T readJson(Map<String, String> attributes, String name, Class<T> type) throws BadBatch {
        return read(
                attributes,
                name,
                text -> Optional.ofNullable(Json.parse(text, type)).orElseThrow(IllegalArgumentException::new));
    }

    private interface Parser<T> {
        T parse(String text) throws IOException;
    }

    private static <T> T read(Map<String, String> attributes, String name, Parser<T> parser) throws BadBatch {
        String remedy =
                " Send only FlowFiles from CaptureMySQLChanges here, with their hivesync.* attributes unchanged.";
        String text = attributes.get(name);
        if (text == null) {
            throw new BadBatch("The FlowFile has no attribute " + name + "." + remedy);
        }
        if (text.length() > LONGEST_ATTRIBUTE) {
            throw new BadBatch(
                    "The attribute " + name + " has more than " + LONGEST_ATTRIBUTE
                            + " characters. Shorten the table's comments or leave columns out, if no processor has changed it.");
        }
        try {
            return parser.parse(text);
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new BadBatch("The attribute " + name + " cannot be read." + remedy);
        }
    }
}

package io.hivesync.format;

import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Names and reads the fields of the flat record that holds a change: first the table's columns, then HiveSync's own. */
final class ChangeFields {
    static final String OPERATION = Names.OWN_PREFIX + "op";
    static final String SEQUENCE = Names.OWN_PREFIX + "seq";
    static final String KEY_BYTES = Names.OWN_PREFIX + "key";

    private static final String TIME = Names.OWN_PREFIX + "time";
    private static final String OLD = Names.OWN_PREFIX + "old";
    private static final String OLD_KEY = Names.OWN_PREFIX + "old_key";

    private final TableDefinition table;
    private final boolean forLog;
    private final List<String> columnNames;

    ChangeFields(TableId id, TableDefinition table) {
        this.forLog = id.target().isLogged();
        this.table = table;
        // A Record Writer may convert to Avro, which allows only letters, digits and _ in a name, and no digit first.
        this.columnNames = Names.ofColumns(table, name -> Names.ascii(name).replaceFirst("^\\d", "_$0"), Set.of());
    }

    String nameOf(int column) {
        return columnNames.get(column);
    }

    boolean isForLog() {
        return forLog;
    }

    List<String> ownNames() {
        List<String> names = new ArrayList<>(List.of(OPERATION, SEQUENCE));
        if (table.keyBytes()) {
            names.add(KEY_BYTES);
        }
        if (forLog) {
            names.addAll(List.of(TIME, OLD, OLD_KEY));
        }
        return names;
    }

    /** Returns the values of the fields that {@link #ownNames()} lists. */
    static List<String> ownValues(Change change) {
        LogEntry entry = change.entry();
        List<String> values = new ArrayList<>(List.of(
                entry == null ? change.operation().label() : entry.kind().label(),
                change.sequence().toString()));
        if (change.row().keyBytes() != null) {
            values.add(change.row().keyBytes());
        }
        if (entry != null) {
            values.addAll(List.of(Long.toString(entry.time()), entry.old(), entry.oldKey()));
        }
        return values;
    }

    /** Refuses records that lack a field, which would otherwise read as NULL. */
    void requireAll(Predicate<String> present) throws BadBatch {
        Optional<String> missing = Stream.concat(columnNames.stream(), ownNames().stream())
                .filter(present.negate())
                .findFirst();
        if (missing.isPresent()) {
            throw new BadBatch("The records have no field " + missing.get() + ". Keep every field that capture writes,"
                    + " also those that are null.");
        }
    }

    /** Reads a record, given its values by field name. */
    Change toChange(Function<String, @Nullable Object> record) throws BadBatch {
        @Nullable Object[] values = new Object[columnNames.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = record.apply(columnNames.get(i));
            values[i] =
                    value == null ? null : ExactValues.convert(table.columns().get(i), value);
        }
        for (int column : table.key()) {
            if (values[column] == null && !forLog) {
                throw new BadBatch("The key field " + nameOf(column) + " is null. Leave keys as capture writes them.");
            }
        }
        try {
            return toChange(Arrays.asList(values), record);
        } catch (IllegalArgumentException e) {
            throw new BadBatch("A record's " + String.join(" or ", ownNames())
                    + " cannot be read. Leave them as capture writes them.");
        }
    }

    /** Reads a record whose column values are already checked. Throws an IllegalArgumentException if one of HiveSync's own fields is bad. */
    Change toChange(List<@Nullable Object> values, Function<String, @Nullable Object> own) {
        String label = String.valueOf(own.apply(OPERATION));
        Sequence sequence = Sequence.parse(String.valueOf(own.apply(SEQUENCE)));
        // Some readers give null for empty text.
        UnaryOperator<String> text = name -> Objects.toString(own.apply(name), "");
        Row row = new Row(
                values, table.keyBytes() ? keyBytes(forLog ? text.apply(KEY_BYTES) : own.apply(KEY_BYTES)) : null);
        if (!forLog) {
            return new Change(Operation.ofLabel(label), sequence, row);
        }
        return Change.logged(
                sequence,
                row,
                new LogEntry(
                        LogEntry.Kind.ofLabel(label),
                        Long.parseLong(text.apply(TIME)),
                        text.apply(OLD),
                        text.apply(OLD_KEY)));
    }

    static String keyBytes(@Nullable Object value) {
        if (value instanceof CharSequence text && text.chars().allMatch(c -> c == ':' || HexFormat.isHexDigit(c))) {
            return text.toString();
        }
        throw new IllegalArgumentException("not hex");
    }
}

package io.hivesync.mysql.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.Mask;
import io.hivesync.model.rules.MaskKey;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one shape into those that are sent, and tells which of them are. Any thread may use it. */
public final class Projection {
    private static final String SEALED = "sealed:";

    private final SourceTable shape;
    private final Selection selection;
    private final MaskKey maskKey;
    private final TableDefinition source;
    private final TableDefinition definition;
    private final RowFilter filter;
    private final int[] places;
    private final @Nullable Mask[] masks;
    private final boolean masksKey;
    private final boolean changesNothing;

    /** The selection must have come from these rules. */
    public Projection(TableRules rules, TableName name, SourceTable shape, Selection selection) {
        this.shape = shape;
        this.selection = selection;
        this.maskKey = rules.maskKey();
        this.source = new Selection(List.of(), selection.key(), Placement.NONE, 0).definitionOf(shape);
        this.definition = selection.definitionOf(shape);
        Selection.Filter bound = selection.filter();
        this.filter =
                bound == null ? RowFilter.ALL : RowFilter.of(rules.of(name).where(), bound.columns(), shape);
        Map<Integer, Integer> byId = source.places();
        this.places = definition.columns().stream()
                .mapToInt(column -> requireNonNull(byId.get(column.id())))
                .toArray();
        this.masks = new Mask[places.length];
        selection
                .masks()
                .forEach(
                        (id, masked) -> masks[requireNonNull(definition.places().get(id))] = masked.mask());
        this.masksKey = selection.masksAnyOf(selection.keyIn(shape));
        this.changesNothing = selection.leftOut().isEmpty()
                && selection.key().isEmpty()
                && selection.masks().isEmpty();
    }

    public SourceTable shape() {
        return shape;
    }

    public TableDefinition definition() {
        return definition;
    }

    public RowFilter filter() {
        return filter;
    }

    /** Returns a reader whose queries give only the rows and columns that are sent. */
    public RowCodec codec(Charsets charsets) throws SQLException {
        return new RowCodec(shape, selection.leftOut(), charsets).where(filter.sql());
    }

    public Row apply(Row row) {
        if (changesNothing) {
            return row;
        }
        @Nullable Object[] values = new Object[places.length];
        for (int place = 0; place < values.length; place++) {
            Object value = row.get(places[place]);
            Mask mask = masks[place];
            values[place] = value == null || mask == null
                    ? value
                    : mask.apply(source.columns().get(places[place]).type(), value, maskKey);
        }
        return new Row(Arrays.asList(values), definition.keyBytes() ? keyBytesOf(row) : null);
    }

    // Where the key's masked text does not tell rows apart, a hash of the whole key does.
    private @Nullable String keyBytesOf(Row row) {
        Row keyed = source.keyBytes() ? row : new Row(row.values(), null);
        return masksKey ? maskKey.hash(RowKey.ofKeyed(source, keyed).getBytes(UTF_8)) : keyed.keyBytes();
    }

    /** Tells whether the source cannot be asked for a row by the key that is sent. */
    public boolean masksKey() {
        return masksKey;
    }

    /** Takes an index into the definition's columns. */
    public boolean masks(int place) {
        return masks[place] != null;
    }

    /** Returns a copy's place as it is stored. That holds a key's values, and so is encrypted if any of those is masked. */
    public String stored(String remainingRows) {
        return selection.masksAnyOf(shape.keyIds()) ? SEALED + maskKey.seal(remainingRows) : remainingRows;
    }

    /** Undoes {@link #stored}. */
    public String remainingRows(String stored) {
        return stored.startsWith(SEALED) ? maskKey.open(stored.substring(SEALED.length())) : stored;
    }
}

package io.hivesync.mysql.catalog;

import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import io.hivesync.mysql.schema.SourceTable;
import java.util.ArrayList;
import java.util.List;

/**
 * A table map's fields, once they have been checked against a table's shape. The server's own hidden columns follow the
 * table's.
 *
 * @param rowEnd the place of the field that says when a row's version ended; -1 unless the table is system-versioned
 * @param explained false where the shape does not account for each hidden field, so that any field may be out of its
 *     place
 */
public record RowLayout(List<Field> fields, int rowEnd, boolean explained) {
    private static final int PERIOD_FIELDS = 2;
    private static final int PERIOD_DIGITS = 6;

    /** Throws an {@link IllegalArgumentException} where the fields cannot be the table's. */
    public static RowLayout of(RowCodec codec, List<Field> mapped) {
        SourceTable table = codec.table();
        int columns = table.columns().size();
        boolean hidesPeriod = table.storage().versioned() && table.rowEndPlace() < 0;
        int known = columns + (hidesPeriod ? PERIOD_FIELDS : 0);
        require(mapped.size() >= known);
        List<Field> fields = new ArrayList<>();
        for (Field field : mapped) {
            int place = fields.size();
            if (place < columns) {
                require(codec.of(place).matches(field));
                fields.add(codec.of(place).complete(field));
            } else if (place < known) {
                require(field.type() == FieldType.TIMESTAMP || field.type() == FieldType.OLD_TIMESTAMP);
                fields.add(new Field(field.type(), 0, PERIOD_DIGITS));
            } else {
                fields.add(field);
            }
        }
        // MariaDB adds a BIGINT for each unique index of hashes. The MEMORY engine has such indexes of its own.
        long hashes = table.storage().livesInMemory()
                ? 0
                : table.uniques().stream().filter(unique -> !unique.ordered()).count();
        List<Field> rest = fields.subList(known, fields.size());
        boolean explained = rest.isEmpty()
                || (rest.size() == hashes && rest.stream().allMatch(field -> field.type() == FieldType.LONGLONG));
        return new RowLayout(fields, hidesPeriod ? known - 1 : table.rowEndPlace(), explained);
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("its columns are not those that the table was known to have");
        }
    }

    public boolean holdsHistory() {
        return rowEnd >= 0;
    }
}

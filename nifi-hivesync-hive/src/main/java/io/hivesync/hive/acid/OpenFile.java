package io.hivesync.hive.acid;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.StripeInformation;
import org.apache.orc.StripeStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/** Reads one bucket file. Columns are found by position, since a file keeps the names that they had when it was written. */
final class OpenFile implements Closeable {
    private static final Pattern NAMELESS = Pattern.compile("_col\\d+");
    // A file without a row index is read in groups of this size.
    private static final int USUAL_GROUP = 10_000;

    private final Reader reader;
    private final AcidFile file;
    private final TypeDescription row;
    private final TypeDescription tableRow;
    private @Nullable Cursor cursor;

    private record Cursor(List<Integer> columns, int stripe, TypeDescription events, RecordReader records) {}

    OpenFile(AcidTable table, Path path, long length) throws IOException {
        var options = OrcFile.readerOptions(table.warehouse().site().configuration());
        options.filesystem(table.fileSystem())
                .maxLength(length)
                .useUTCTimestamp(true)
                .convertToProlepticGregorian(true);
        reader = OrcFile.createReader(path, options);
        if (!SchemaEvolution.checkAcidSchema(reader.getSchema())) {
            reader.close();
            throw new UnfitTable("has the loaded file " + path + ", whose rows get their ids from a major compaction");
        }
        row = reader.getSchema().getChildren().get(EventColumns.ROW);
        tableRow = table.row();
        file = new AcidFile(path, length, reader.getRowIndexStride() > 0 ? reader.getRowIndexStride() : USUAL_GROUP);
    }

    AcidFile file() {
        return file;
    }

    List<RowSpan> stripes(List<Integer> watched) throws IOException {
        if (!watched.isEmpty() && row.getFieldNames().stream().allMatch(NAMELESS.asMatchPredicate())) {
            throw new UnfitTable(
                    "has the file " + file.path() + " from before Hive 3, which a major compaction would replace");
        }
        List<StripeStatistics> statistics = reader.getStripeStatistics();
        List<RowSpan> stripes = new ArrayList<>();
        long firstRow = 0;
        for (StripeInformation stripe : reader.getStripes()) {
            int number = stripes.size();
            ColumnStatistics[] columns = statistics.get(number).getColumnStatistics();
            int rows = Math.toIntExact(stripe.getNumberOfRows());
            stripes.add(new RowSpan(file, number, firstRow, rows, ranges(watched, type -> columns[type.getId()])));
            firstRow += stripe.getNumberOfRows();
        }
        return stripes;
    }

    List<RowSpan> groups(RowSpan stripe, List<Integer> watched) throws IOException {
        // The cursor covers only this stripe, so its number there is 0.
        OrcProto.RowIndex[] index = reader.getRowIndexStride() == 0 || watched.isEmpty()
                ? null
                : ((RecordReaderImpl) cursor(watched, stripe).records())
                        .readRowIndex(0, null, null)
                        .getRowGroupIndex();
        List<RowSpan> groups = new ArrayList<>();
        for (int done = 0; done < stripe.rows(); done += file.rowsPerGroup()) {
            int number = groups.size();
            int rows = Math.min(file.rowsPerGroup(), stripe.rows() - done);
            Map<Integer, ColumnRange> ranges = index == null
                    ? stripe.ranges()
                    : ranges(
                            watched,
                            type -> ColumnStatisticsImpl.deserialize(
                                    type, index[type.getId()].getEntry(number).getStatistics()));
            groups.add(new RowSpan(file, stripe.stripe(), stripe.firstRow() + done, rows, ranges));
        }
        return groups;
    }

    private Map<Integer, ColumnRange> ranges(
            List<Integer> watched, Function<TypeDescription, ColumnStatistics> statistics) {
        Map<Integer, ColumnRange> ranges = new HashMap<>();
        for (int column : watched) {
            if (column < row.getChildren().size()
                    && typeOf(column).equals(row.getChildren().get(column))) {
                TypeDescription type = row.getChildren().get(column);
                ranges.compute(column, (any, none) -> ColumnRange.of(type, statistics.apply(type)));
            }
        }
        return Map.copyOf(ranges);
    }

    /** Reads a row group's events with only these columns. A column that is newer than the file reads as null. */
    VectorizedRowBatch read(RowSpan group, List<Integer> columns) throws IOException {
        Cursor at = cursor(columns, group);
        if (at.records().getRowNumber() != group.firstRow()) {
            at.records().seekToRow(group.firstRow());
        }
        VectorizedRowBatch events = at.events().createRowBatch(group.rows());
        if (!at.records().nextBatch(events) || events.size != group.rows()) {
            throw new IOException(file.path() + " has fewer rows than its footer says.");
        }
        if (!events.cols[EventColumns.ORIGINAL_WRITE].noNulls
                || !events.cols[EventColumns.BUCKET].noNulls
                || !events.cols[EventColumns.ROW_NUMBER].noNulls) {
            throw new UnfitTable("has rows without an id in " + file.path());
        }
        return events;
    }

    private Cursor cursor(List<Integer> columns, RowSpan span) throws IOException {
        if (cursor == null
                || cursor.stripe() != span.stripe()
                || !cursor.columns().equals(columns)) {
            closeCursor();
            TypeDescription projection = TypeDescription.createStruct();
            for (int column : columns) {
                boolean present = column < row.getChildren().size();
                projection.addField(
                        present ? row.getFieldNames().get(column) : "absent:" + column,
                        present ? typeOf(column).clone() : TypeDescription.createLong());
            }
            // Hive's query-based compaction spells the event columns in lower case.
            TypeDescription events = TypeDescription.createStruct();
            TypeDescription stored = reader.getSchema();
            for (int field = 0; field <= EventColumns.ROW; field++) {
                TypeDescription type = field == EventColumns.ROW
                        ? projection
                        : stored.getChildren().get(field).clone();
                events.addField(stored.getFieldNames().get(field), type);
            }
            StripeInformation stripe = reader.getStripes().get(span.stripe());
            RecordReader records = reader.rows(reader.options()
                    .schema(events)
                    .forcePositionalEvolution(false)
                    .isSchemaEvolutionCaseAware(true)
                    .range(stripe.getOffset(), stripe.getLength()));
            cursor = new Cursor(columns, span.stripe(), events, records);
        }
        return cursor;
    }

    /** Returns the type to read a column as. ORC converts the values of a file from before the column was widened. */
    private TypeDescription typeOf(int column) {
        TypeDescription stored = row.getChildren().get(column);
        TypeDescription wanted =
                column < tableRow.getChildren().size() ? tableRow.getChildren().get(column) : stored;
        return switch (wanted.getCategory()) {
            case DECIMAL, DOUBLE, STRING -> wanted;
            default -> stored;
        };
    }

    private void closeCursor() throws IOException {
        if (cursor != null) {
            cursor.records().close();
            cursor = null;
        }
    }

    @Override
    public void close() throws IOException {
        try (reader) {
            closeCursor();
        }
    }
}

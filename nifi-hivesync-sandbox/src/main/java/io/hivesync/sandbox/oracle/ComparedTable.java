package io.hivesync.sandbox.oracle;

import io.hivesync.sandbox.hive.Site;
import java.util.List;
import java.util.stream.IntStream;

/** A base table of the source, with what its mirror must look like. */
record ComparedTable(String database, String name, List<Column> columns) {
    /** One column on both sides. */
    record Column(String name, String hiveName, ExpectedType type, boolean inKey) {}

    @Override
    public String toString() {
        return database + "." + name;
    }

    /** Returns this table with the Hive names that a Parquet log gives. */
    ComparedTable uncompacted(Site site) {
        List<String> names = ExpectedNames.uncompactedColumns(
                columns.stream().map(Column::name).toList(), site);
        return new ComparedTable(
                database,
                name,
                IntStream.range(0, names.size())
                        .mapToObj(i -> new Column(
                                columns.get(i).name(),
                                names.get(i),
                                columns.get(i).type(),
                                columns.get(i).inKey()))
                        .toList());
    }
}

package io.hivesync.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.lake.layout.LakeColumns;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.order.BatchChain;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.RowScope;
import io.hivesync.testing.ListedRows;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class MirrorColumnsTest extends LakeTrial {
    private static final LakeColumns COLUMNS = new LakeColumns(ColumnNaming.COMPACTABLE);

    private static TableDefinition shape(int version, Column... columns) {
        return new TableDefinition(version, List.of(columns), List.of(0), false, "");
    }

    private static Column decimal(int id, String name, int precision, int scale) {
        return new Column(id, name, ColumnType.DECIMAL, precision, scale, "", null);
    }

    private Set<String> dataFiles(String table) throws IOException {
        try (CloseableIterable<FileScanTask> files =
                catalog.table("db", table).newScan().planFiles()) {
            return Streams.stream(files).map(file -> file.file().location()).collect(Collectors.toSet());
        }
    }

    @Test
    void eachTypeIsStoredExactlyAndADateThatDoesNotExistIsRescued() throws Exception {
        TableDefinition all = shape(
                1,
                Column.of(1, "id", ColumnType.BIGINT),
                decimal(2, "Price (€)", 20, 2),
                decimal(3, "long", 65, 0),
                Column.of(4, "day", ColumnType.DATE),
                Column.of(5, "wall", ColumnType.DATETIME),
                Column.of(6, "moment", ColumnType.TIMESTAMP),
                Column.of(7, "ratio", ColumnType.FLOAT),
                Column.of(8, "flag", ColumnType.BOOLEAN),
                Column.of(9, "blob", ColumnType.BINARY));
        BatchChain chain = chain("t", all);
        List<Row> source = List.of(
                Row.of(
                        1L,
                        "-0.50",
                        "9".repeat(65),
                        "1582-10-10",
                        "1969-12-31 23:59:59.5",
                        "2038-01-19 03:14:07.000001",
                        0.1f,
                        true,
                        new byte[] {0, -1}),
                Row.of(2L, null, null, "2020-02-30", null, "0000-00-00 00:00:00", null, null, null));

        insert(chain, source.toArray(Row[]::new));

        assertThat(rows(
                        "t",
                        "id",
                        COLUMNS.namesOf(all).get(1),
                        "day",
                        "wall",
                        "moment",
                        "ratio",
                        "flag",
                        "_hs_rescued"))
                .containsExactly(
                        "1 -0.50 1582-10-10 1969-12-31T23:59:59.500 2038-01-19T03:14:07.000001Z 0.1 true null",
                        "2 null null null null null null {day=2020-02-30, moment=0000-00-00 00:00:00}");
        MirrorRows found = writer.reader().find(chain.id(), all).orElseThrow();
        assertThat(found.read(RowScope.ALL))
                .containsExactlyInAnyOrderElementsOf(new ListedRows(found.name(), all, source).read(RowScope.ALL));
    }

    @Test
    void addingDroppingSwappingMovingAndWideningColumnsRewritesNoFile() throws Exception {
        BatchChain chain = chain(
                "t",
                shape(
                        1,
                        Column.of(1, "id", ColumnType.INT),
                        Column.of(2, "a", ColumnType.TEXT),
                        Column.of(3, "b", ColumnType.TEXT),
                        Column.of(4, "ssn", ColumnType.TEXT)));
        insert(chain, Row.of(1, "was a", "was b", "secret"));
        Set<String> files = dataFiles("t");

        chain.reshape(shape(
                2,
                Column.of(1, "id", ColumnType.BIGINT),
                Column.of(5, "ssn", ColumnType.TEXT),
                Column.of(3, "a", ColumnType.TEXT),
                Column.of(2, "b", ColumnType.TEXT)));
        send(chain);

        assertThat(catalog.table("db", "t").schema().columns())
                .extracting(Types.NestedField::name)
                .containsExactly("id", "ssn", "a", "b", "_hs_rescued", "_hs_seq");
        assertThat(rows("t", "id", "ssn", "a", "b")).containsExactly("1 null was b was a");
        assertThat(dataFiles("t")).isEqualTo(files);
        insert(chain, Row.of(1L, "new", "a", "b"));
        assertThat(rows("t", "id", "ssn", "a", "b")).containsExactly("1 new a b");
    }

    @Test
    void whatIcebergCannotAlterIsRewrittenInTheSameTable() throws Exception {
        BatchChain chain = chain(
                "t",
                shape(
                        1,
                        Column.of(1, "id", ColumnType.BIGINT),
                        decimal(2, "price", 5, 1),
                        Column.of(3, "day", ColumnType.DATE)));
        insert(chain, Row.of(1L, "1.5", "0000-00-00"), Row.of(2L, "2.5", "2024-12-31"));
        UUID identity = catalog.table("db", "t").uuid();

        chain.reshape(shape(
                2,
                Column.of(1, "id", ColumnType.BIGINT),
                decimal(2, "price", 5, 1),
                Column.of(3, "shipped", ColumnType.DATE)));
        send(chain);
        assertThat(rows("t", "_hs_rescued")).containsExactly("{shipped=0000-00-00}", "null");

        chain.reshape(shape(
                3,
                decimal(1, "id", 20, 0),
                decimal(2, "price", 7, 3),
                Column.of(3, "shipped", ColumnType.DATE),
                new Column(4, "state", ColumnType.TEXT, 0, 0, "", "open")));
        insert(chain, Row.of("2", "2.625", null, "done"));

        assertThat(rows("t", "id", "price", "state")).containsExactlyInAnyOrder("1 1.500 open", "2 2.625 done");
        assertThat(catalog.table("db", "t").uuid()).isEqualTo(identity);
    }

    @Test
    void aNewCopyReplacesTheRowsAndColumnsOfTheSameTableAndLeavesNothingBehind() throws Exception {
        BatchChain old = chain("t", KEYED);
        insert(old, Row.of(1, "old"));
        catalog.table("db", "t").updateProperties().set("owner", "finance").commit();
        TableDefinition next = shape(1, Column.of(1, "id", ColumnType.INT), Column.of(2, "label", ColumnType.DATE));
        BatchChain copy =
                BatchChain.ofCopied(new TableId("source", old.id().first(), old.nextCopy(transaction())), next);

        copy.copied(Row.of(2, "2024-12-31"));
        send(copy);
        assertThat(rows("t", "id", "label")).containsExactly("1 old");
        copy.endCopy();
        send(copy);

        assertThat(rows("t", "id", "label")).containsExactly("2 2024-12-31");
        assertThat(catalog.table("db", "t").properties()).containsEntry("owner", "finance");
        assertThat(catalog.tablesIn("hivesync")).containsExactly("progress");
    }

    @Test
    void partitionsAreHiddenAndARowMovesBetweenThem() throws Exception {
        List<Column> columns = List.of(
                Column.of(1, "id", ColumnType.INT),
                Column.of(2, "region", ColumnType.TEXT),
                Column.of(3, "made", ColumnType.DATETIME));
        Placement byDay = new Placement(
                List.of(
                        new Placement.Partition("made_day", 3, Placement.Unit.DAY),
                        new Placement.Partition("region_part", 2, Placement.Unit.VALUE)),
                4,
                0);
        BatchChain chain = chain("t", new TableDefinition(1, columns, List.of(0), false, "", byDay, 0));
        insert(
                chain,
                Row.of(1, "华东", "2024-12-31 23:00:00"),
                Row.of(2, null, "0000-00-00 00:00:00"),
                Row.of(3, "none/..", "2025-01-01 00:00:00"));
        assertThat(catalog.table("db", "t").spec().fields())
                .extracting(field -> field.transform().toString())
                .containsExactly("day", "identity", "bucket[4]");

        insert(chain, Row.of(1, "west", "2025-01-01 00:00:00"));
        chain.reshape(new TableDefinition(2, columns.subList(0, 2), List.of(0), false, "", Placement.NONE, 0));
        insert(chain, Row.of(2, "华东"));

        assertThat(rows("t", "id", "region")).containsExactlyInAnyOrder("1 west", "2 华东", "3 none/..");
        assertThat(catalog.table("db", "t").spec().isUnpartitioned()).isTrue();
    }

    @Test
    void aColumnThatWasChangedByHandIsRefusedByName() throws Exception {
        BatchChain chain = chain("t", KEYED);
        insert(chain, Row.of(1, "a"));
        catalog.table("db", "t").updateSchema().renameColumn("label", "mine").commit();
        chain.insert(transaction(), Row.of(2, "b"));

        assertThat(applier.apply(deliver(chain), Instant.EPOCH).get(chain.id()))
                .hasMessageContainingAll("label of db.t", "Change it back");
    }

    @Test
    void aFirstCopyLiesInAFolderThatIsNamedAfterItsMirror() throws Exception {
        HiveName hidden = HiveName.ofFirstCopy(chain("orders", KEYED).id());
        try (Lake placing =
                Lake.overRest(HadoopSite.open("", "", Identity.LOCAL), catalog.uri(), folder.toString(), Map.of())) {
            assertThat(placing.create(hidden, COLUMNS.schemaOf(KEYED), PartitionSpec.unpartitioned(), Map.of())
                            .seen()
                            .location())
                    .matches(".*/db\\.db/orders-\\p{XDigit}{12}");
        }
    }

    @Test
    void aNewCopyWhoseNameIsTakenShowsOnceTheNameIsFree() throws Exception {
        BatchChain old = chain("t", KEYED);
        insert(old, Row.of(1, "old"));
        HiveName name = new HiveName("db", "t");
        lake.drop(lake.find(name).orElseThrow());
        lake.create(name, COLUMNS.schemaOf(KEYED), PartitionSpec.unpartitioned(), Map.of());
        BatchChain copy =
                BatchChain.ofCopied(new TableId("source", old.id().first(), old.nextCopy(transaction())), KEYED);
        copy.copied(Row.of(1, "new"));
        copy.endCopy();
        assertThat(applier.apply(deliver(copy), Instant.EPOCH).get(copy.id()))
                .hasMessageContaining("not made by HiveSync");

        lake.drop(lake.find(name).orElseThrow());
        insert(copy, Row.of(2, "next"));

        assertThat(rows("t", "label")).containsExactlyInAnyOrder("new", "next");
    }
}

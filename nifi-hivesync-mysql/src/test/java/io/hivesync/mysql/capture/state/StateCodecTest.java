package io.hivesync.mysql.capture.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Naming;
import io.hivesync.model.Placement;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.Storage;
import io.hivesync.mysql.schema.UniqueIndex;
import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import io.hivesync.order.BatchChain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StateCodecTest {
    private static CaptureState state(int tables, int columns) {
        Random random = new Random(9);
        Sequence created = new Sequence(5, 1, 0);
        SourceType labelled = new SourceType("enum", false, 0, 0, "utf8mb4", "utf8mb4_bin", Arrays.asList("a", null));
        List<CaptureState.Table> all = new ArrayList<>();
        all.add(new CaptureState.Table(
                new TableName("db", "secret"),
                null,
                null,
                Set.of(CaptureState.Flag.COPY_WANTED),
                RuledColumns.NONE,
                "may not be read"));
        for (int i = 0; i < tables; i++) {
            TableName name = new TableName("db", "订单" + i);
            List<SourceColumn> shape = IntStream.range(0, columns)
                    .mapToObj(n -> new SourceColumn(
                            n,
                            "c" + random.nextInt(),
                            labelled,
                            true,
                            SourceColumn.Filling.GIVEN,
                            "",
                            "a",
                            new Formula(List.of("c"), true, Formula.Calls.STEADY),
                            true))
                    .toList();
            BatchChain.State chain = new BatchChain.State(
                    new Naming(name, created), 7, created.plus(3), created, i % 2 == 0 ? null : created.nextCopy(), 2);
            SourceTable table = new SourceTable(
                    2,
                    40,
                    shape,
                    List.of(new UniqueIndex("PRIMARY", List.of(0), true)),
                    List.of(0),
                    "latin1",
                    "",
                    new Storage("InnoDB", true));
            boolean shaped = i % 5 > 0;
            CaptureState.StoredGeneration generation = new CaptureState.StoredGeneration(
                    new TableId("db1:3306", name, created),
                    shaped ? null : table.toDefinition(),
                    new Selection(
                            List.of(3),
                            List.of(1),
                            new Placement(List.of(new Placement.Partition("dt", 2, Placement.Unit.DAY)), 4, 9),
                            40),
                    chain,
                    "(`id`>5)",
                    List.of());
            all.add(new CaptureState.Table(name, shaped ? table : null, generation, Set.of(), RuledColumns.NONE, ""));
        }
        Position position = new Position(new FilePosition("bin.000002", 5_000_000_000L), "0-1-9", "1");
        return new CaptureState(
                "db1:3306",
                5,
                11,
                1L << 32,
                position,
                all,
                new CaptureState.Notes(
                        Map.of("db", "latin1"),
                        Set.of(new CaptureState.Temporary(8, new TableName("db", "t"))),
                        Map.of(
                                "X'61',X'',1",
                                new CaptureState.Prepared(
                                        position, position.file(), List.of(new TableName("db", "t")))),
                        List.of(new CaptureState.Cascade(
                                new ForeignKey(
                                        new TableName("db", "p"),
                                        List.of("id"),
                                        new TableName("db", "t"),
                                        List.of("p"),
                                        ForeignKey.Action.CASCADE,
                                        ForeignKey.Action.NONE),
                                CaptureState.Search.LEFT,
                                Set.of(new TableName("db", "t")),
                                7,
                                1,
                                List.of(List.of("5")),
                                0)),
                        Set.of("db.t"),
                        List.of()),
                new CaptureState.EventCount(9, 1),
                new Landmarks("bin.000002", 1_700_000_000, "0-1-10"));
    }

    @Test
    void readsBackWhatItWroteInPiecesThatZooKeeperTakes() {
        CaptureState state = state(500, 30);

        Map<String, String> stored = new StateCodec(1 << 20).encode(state);

        assertThat(stored).containsKey("shapes.1").containsEntry("binlog.gtids", "0-1-9");
        assertThat(stored.values()).allMatch(value -> value.length() < 65_535);
        assertThat(StateCodec.decode(stored)).contains(state);
    }

    @Test
    void anErrorAloneIsNoPosition() {
        assertThat(StateCodec.decode(Map.of(StateCodec.ERROR, "The binlog is off.")))
                .isEmpty();
    }

    @Test
    void refusesANewerFormatAndDamage() {
        Map<String, String> stored = new HashMap<>(new StateCodec(1 << 20).encode(state(1, 1)));
        stored.put("tables.0", "AAAA");
        assertThatThrownBy(() -> StateCodec.decode(stored))
                .hasMessageContaining("damaged")
                .hasMessageContaining("clear the state");

        stored.put("format", "3");
        assertThatThrownBy(() -> StateCodec.decode(stored)).hasMessageContaining("newer HiveSync");
    }
}

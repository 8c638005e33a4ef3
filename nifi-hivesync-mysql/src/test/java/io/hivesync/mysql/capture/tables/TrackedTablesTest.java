package io.hivesync.mysql.capture.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Setting;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.capture.FakeHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.schema.FixedAnswers;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackedTablesTest {
    private static final TableName NAME = new TableName("shop", "readings");
    private static final String CREATE = "CREATE TABLE readings (level FLOAT NOT NULL)";

    private final FakeHost host = new FakeHost();
    private TrackedTables tables;

    private TrackedTable track(Target.Mode mode) {
        Pattern any = Pattern.compile(".*");
        boolean log = mode != Target.Mode.MIRROR;
        Rule rule = new Rule(1, any, any)
                .with(Setting.MODES, Set.of(log ? Rule.Mode.CHANGE_LOG : Rule.Mode.MIRROR))
                .with(Setting.PARQUET, mode == Target.Mode.PARQUET_LOG);
        CaptureSettings settings = FakeHost.settings(new TableRules(List.of(rule)));
        tables = new TrackedTables("db:3306", List.of(), List.of(NAME), null, settings, host);
        return tables.find(NAME);
    }

    private TrackedTable follow(TrackedTable table) throws TableUnavailable {
        table.reshape(FixedAnswers.create(CREATE));
        Binding binding = tables.rules().begin(table, table.knownShape());
        tables.beginEmpty(table, binding, new Sequence(1, 1, 0));
        return table;
    }

    @Test
    void aTablePassesThroughItsStatesAndEachSurvivesARestart() throws Exception {
        TrackedTable table = track(Target.Mode.MIRROR);
        assertState(table, TrackedTable.State.DORMANT);
        assertState(follow(table), TrackedTable.State.CURRENT);
        table.wantCopy();
        assertState(table, TrackedTable.State.STALE);
        table.loseTrack();
        assertState(table, TrackedTable.State.AWAITING_COPY);
        assertState(follow(table), TrackedTable.State.CURRENT);
        assertState(tables.track(new TableName("shop", "_readings_gho")), TrackedTable.State.HELPER);
    }

    private static void assertState(TrackedTable table, TrackedTable.State expected) {
        assertThat(table.state()).isEqualTo(expected);
        assertThat(TrackedTable.restore(table.stored()).state()).isEqualTo(expected);
    }

    /** The CSV engine rounds a FLOAT, and only the catalog shows that it was the session's default engine. */
    @ParameterizedTest
    @CsvSource({"MIRROR, STALE", "ORC_LOG, CURRENT", "PARQUET_LOG, CURRENT"})
    void onlyAMirrorIsCopiedWhenItsEngineTurnsOutToChangeValues(Target.Mode mode, TrackedTable.State expected)
            throws Exception {
        TrackedTable table = follow(track(mode));

        tables.confirm(table, FixedAnswers.create(CREATE + " ENGINE = CSV"));

        assertThat(table.has(Flag.UNCONFIRMED)).isFalse();
        assertThat(table.state()).isEqualTo(expected);
    }

    @Test
    void aShapeThatTheCatalogContradictsIsGivenUp() throws Exception {
        TrackedTable table = follow(track(Target.Mode.MIRROR));

        tables.confirm(table, FixedAnswers.create("CREATE TABLE readings (level DOUBLE NOT NULL)"));

        assertThat(table.state()).isEqualTo(TrackedTable.State.AWAITING_COPY);
        assertThat(host.warnings).singleElement().asString().contains("its column level is declared otherwise");
    }
}

package io.hivesync.hiveql.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.jdbc.ExpectedSql;
import io.hivesync.hiveql.script.Script;
import io.hivesync.hiveql.write.ChangeOrder;
import io.hivesync.model.Sequence;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ScriptSqlTest {
    private static final String INSERT = "INSERT INTO shop.orders (id, `a``b`, land) VALUES (1, ?, 'de')";

    private static void check(String name, Set<String> key, @Nullable ChangeOrder order, String... scripts)
            throws Exception {
        ExpectedSql.check(name, hive -> {
            hive.describe(
                    "OrcSerde",
                    Map.of("transactional", "true"),
                    "id=int",
                    "a`b=varchar(50)",
                    "price=decimal(5,2)",
                    "_hs_seq=string",
                    "",
                    "land=string");
            hive.answer("SHOW TBLPROPERTIES", () -> List.of(List.of("hivesync.format", "1")));
            Map<String, String> attributes =
                    Map.of("hiveql.args.1.type", "12", "hiveql.args.1.value", ExpectedSql.HOSTILE);
            List<ScriptJob> jobs = new ArrayList<>();
            for (String script : scripts) {
                jobs.add(new ScriptJob(
                        Script.split(script, ";", attributes), key, order, Duration.ZERO, ResumePoint.START));
            }
            assertThat(ScriptRound.run(new ScriptRound.Setup(hive, "hivesync", false, () -> true, warning -> {}), jobs))
                    .isEmpty();
            assertThat(jobs)
                    .allSatisfy(job -> assertThat(job.state()).as(job.error()).isEqualTo(ScriptJob.State.DONE));
        });
    }

    @Test
    void insertsShareOneStatementAndAnUpdateGetsItsParameterAsALiteral() throws Exception {
        check("script-append", Set.of(), null, INSERT, INSERT, "UPDATE shop.orders SET `a``b` = ? WHERE id = 1");
    }

    @Test
    void anUpsertAndADeleteFoldIntoOneMerge() throws Exception {
        check(
                "script-upsert",
                Set.of("id", "land"),
                null,
                INSERT,
                "DELETE FROM shop.orders WHERE id = 2 AND land = 'de'");
    }

    @Test
    void anUpsertWithASequenceReadsTheTombstonesAndCanMoveItsRow() throws Exception {
        Sequence sequence = new Sequence(1, 2, 0);
        check("script-upsert-sequenced", Set.of("id"), new ChangeOrder(sequence, sequence), INSERT);
    }
}

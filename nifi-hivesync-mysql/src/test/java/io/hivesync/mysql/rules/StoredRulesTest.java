package io.hivesync.mysql.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Setting;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.testing.StoredJson;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Pins the digest by which capture's state tells whether the rules have changed. {@link StoredJson} says what a failure means. */
class StoredRulesTest {
    private static final SourceTable SHAPE = StoredJson.read("""
            {"columns":[{"id":1,"name":"pin","comment":""}],"uniques":[],"key":[],"charset":"latin1","comment":""}""", SourceTable.class);

    private static Rule excluding(String... columns) {
        Pattern any = Pattern.compile(".*");
        return new Rule(1, any, any).with(Setting.EXCLUDE, List.of(columns));
    }

    @Test
    void theDigestOfTheExcludedColumns() throws Exception {
        TableRules rules = new TableRules(List.of(excluding("pin", "card"), excluding("note")));

        assertThat(RuledColumns.NONE
                        .in(SHAPE, new TableName("shop", "orders"), rules)
                        .mentions())
                .extracting(RuledColumns.Mention::exclusions)
                .containsExactly("80c1c092");
    }
}

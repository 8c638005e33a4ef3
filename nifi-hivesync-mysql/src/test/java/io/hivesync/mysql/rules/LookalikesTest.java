package io.hivesync.mysql.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Setting;
import io.hivesync.model.rules.TableRules;
import io.hivesync.util.Json;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LookalikesTest {
    private static final TableName CUSTOMERS = new TableName("shop", "customers");
    private static final List<String> COLUMNS = List.of("id", "ssn", "name", "city");
    private static final Rule EXCLUSION = new Rule(1, Pattern.compile("shop"), Pattern.compile("(?i)customers"))
            .with(Setting.EXCLUDE, List.of("ssn"));

    private static Lookalikes besideCustomers(TableRules rules) {
        return new Lookalikes(
                rules, () -> Stream.of(new Lookalikes.Original(CUSTOMERS, RuledColumns.of(COLUMNS, CUSTOMERS, rules))));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            shop,   customers_bak,            ssn x y,             true
            shop,   CUSTOMERS-Old-2024_12_31, SSN x y,             true
            shop,   _tmp_customers2,          ssn x y,             true
            backup, customers,                ssn x y,             true
            backup, customers_copy,           ssn x y,             true
            shop,   customers_orders,         id ssn x,            false
            shop,   oldcustomers,             id ssn x,            false
            shop,   2024,                     id ssn x,            false
            shop,   extract,                  id ssn,              true
            shop,   extract,                  id ssn name x,       true
            shop,   extract,                  id ssn name x y,     false
            shop,   joined,                   id ssn name city x y z, true
            shop,   numbers,                  ssn,                 false
            """)
    void aTableIsProtectedOrElseWarnedOf(String database, String table, String typed, boolean isCopy) {
        TableRules rules = new TableRules(List.of(EXCLUSION));
        TableName name = new TableName(database, table);
        List<String> columns = Splitter.on(' ').splitToList(typed);
        Lookalikes lookalikes = besideCustomers(rules);

        RuledColumns ruled = lookalikes.protect(name, columns, RuledColumns.NONE);

        assertThat(ruled.leavesOut("ssn", rules)).isEqualTo(isCopy);
        assertThat(lookalikes.warnings(name, columns, ruled))
                .singleElement()
                .asString()
                .contains(isCopy ? "captured without [ssn]" : "captured with [ssn]");
    }

    @Test
    void theNameIsEnoughWhereTheOriginalIsGone() {
        TableRules rules = new TableRules(List.of(EXCLUSION));

        RuledColumns ruled = new Lookalikes(rules, Stream::empty)
                .protect(new TableName("shop", "customers_bak"), COLUMNS, RuledColumns.NONE);

        assertThat(ruled.leavesOut("ssn", rules)).isTrue();
    }

    @Test
    void aShardIsNoCopyOfAnother() {
        Pattern any = Pattern.compile(".*");
        Rule shards = new Rule(2, any, any).with(Setting.TARGET_TABLE, "all").with(Setting.SHARDS, true);

        RuledColumns ruled = besideCustomers(new TableRules(List.of(EXCLUSION, shards)))
                .protect(new TableName("shop", "customers_2"), COLUMNS, RuledColumns.NONE);

        assertThat(ruled.mentions()).isEmpty();
    }

    @Test
    void onlyAPresumedMentionIsStoredWithItsMark() throws IOException {
        RuledColumns.Mention ruled = new RuledColumns.Mention(CUSTOMERS, "ssn", "ssn", "", false);

        assertThat(Json.print(ruled)).doesNotContain("presumed");
        assertThat(Json.print(ruled.presumedOf("ssn"))).contains("\"presumed\":true");
        assertThat(Json.parse(Json.print(ruled), RuledColumns.Mention.class)).isEqualTo(ruled);
    }
}

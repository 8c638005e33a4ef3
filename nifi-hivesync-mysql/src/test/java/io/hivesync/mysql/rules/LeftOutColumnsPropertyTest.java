package io.hivesync.mysql.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Setting;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.schema.FixedAnswers;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.StatementReader;
import io.hivesync.mysql.value.SourceColumn;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A column is left out if it was added under a name that is not included, or has ever had one that is excluded. */
class LeftOutColumnsPropertyTest {
    private static final int SEEDS = Integer.getInteger("hivesync.seeds", 300);
    private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");
    private static final List<String> INCLUDED = List.of("id", "a", "b", "c");
    private static final List<String> EXCLUDED = List.of("c", "d");

    @Test
    void throughAnyDdlAndUnderAnyNameOfItsTable() throws TableUnavailable {
        for (int seed = 0; seed < SEEDS; seed++) {
            follow(seed);
        }
    }

    private static void follow(int seed) throws TableUnavailable {
        Random random = new Random(seed * 0x9e3779b97f4a7c15L);
        boolean includes = random.nextBoolean();
        List<String> excluded = includes && random.nextBoolean() ? List.of() : EXCLUDED;
        Rule rule = new Rule(1, Pattern.compile(".*"), Pattern.compile("t.*"))
                .with(Setting.EXCLUDE, excluded)
                .with(Setting.INCLUDE, includes ? INCLUDED : null);
        TableRules rules = new TableRules(List.of(rule));
        TableName name = new TableName("db", "t");
        SourceTable shape = FixedAnswers.create("CREATE TABLE t (id INT PRIMARY KEY)");
        RuledColumns ruled =
                new Binder(rules, name, shape, RuledColumns.NONE).begin().columns();
        Set<Integer> out = new HashSet<>();
        for (int step = 0; step < 20; step++) {
            int lastId = shape.lastId();
            String sql = "ALTER TABLE t " + clauseFor(shape, random);
            shape = FixedAnswers.apply(shape, sql, Session.PLAIN).orElseThrow().table();
            ruled = ruled.following(StatementReader.read(sql, Session.PLAIN, same -> same)
                    .get(0)
                    .clauses());
            // The rule matches each of these names, and with a list it need not.
            name = random.nextInt(8) > 0
                    ? name
                    : new TableName("db", (includes && excluded.isEmpty() ? "u" : "t") + step);
            for (SourceColumn column : shape.columns()) {
                if (excluded.contains(column.name())
                        || (includes && column.id() > lastId && !INCLUDED.contains(column.name()))) {
                    out.add(column.id());
                }
            }
            out.retainAll(shape.ids());

            Binding binding = new Binder(rules, name, shape, ruled).begin();

            assertThat(binding.selection().leftOut())
                    .as("seed %d, %s", seed, sql)
                    .hasSameElementsAs(out);
            ruled = binding.columns();
        }
    }

    private static String clauseFor(SourceTable shape, Random random) {
        List<String> taken =
                shape.columns().stream().skip(1).map(SourceColumn::name).toList();
        List<String> free = NAMES.stream().filter(name -> !taken.contains(name)).toList();
        if (taken.isEmpty() || (!free.isEmpty() && random.nextInt(3) == 0)) {
            return "ADD " + anyOf(free, random) + " INT";
        }
        return free.isEmpty() || random.nextInt(4) == 0
                ? "DROP " + anyOf(taken, random)
                : "RENAME COLUMN " + anyOf(taken, random) + " TO " + anyOf(free, random);
    }

    private static String anyOf(List<String> names, Random random) {
        return names.get(random.nextInt(names.size()));
    }
}

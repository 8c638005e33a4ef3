package io.hivesync.model.rules;

import io.hivesync.model.TableName;
import java.util.List;

/**
 * A flow's rules.
 *
 * @param database that of every target for which no rule names one; empty for the source's own
 * @param prefix comes before the name of every table that HiveSync makes
 */
public record TableRules(List<Rule> rules, String database, String prefix) {
    public static final TableRules NONE = new TableRules(List.of(), "", "");

    public boolean selectColumns() {
        return rules.stream().anyMatch(Rule::selectsColumns);
    }

    public Ruling of(TableName name) {
        return new Ruling(
                name, rules.stream().filter(rule -> rule.matches(name)).toList(), this);
    }
}

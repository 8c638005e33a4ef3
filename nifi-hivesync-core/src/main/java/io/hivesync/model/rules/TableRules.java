package io.hivesync.model.rules;

import io.hivesync.model.TableName;
import java.util.List;

/**
 * A flow's rules.
 *
 * @param database that of every target for which no rule names one; empty for the source's own
 * @param maskKeyMayChange whether tables that were masked with another key are copied again, and not refused
 * @param prefix comes before the name of every table that HiveSync makes
 */
public record TableRules(List<Rule> rules, String database, String prefix, MaskKey maskKey, boolean maskKeyMayChange) {
    public static final TableRules NONE = new TableRules(List.of());

    /** Makes the rules of a flow that sets none of the properties that go with them. */
    public TableRules(List<Rule> rules) {
        this(rules, "", "", MaskKey.NONE, false);
    }

    public boolean protectColumns() {
        return rules.stream().anyMatch(Rule::protectsColumns);
    }

    public TableRules with(List<Rule> others) {
        return new TableRules(others, database, prefix, maskKey, maskKeyMayChange);
    }

    public Ruling of(TableName name) {
        return new Ruling(
                name, rules.stream().filter(rule -> rule.matches(name)).toList(), this);
    }
}

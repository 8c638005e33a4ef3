package io.hivesync.model.rules;

import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The combined effect of the rules on one table. A later rule overrides an earlier one, except that a column which any
 * rule leaves out stays out, and that masks and names go column by column.
 */
public final class Ruling {
    private final TableName name;
    private final List<Rule> matching;
    private final TableRules flow;

    Ruling(TableName name, List<Rule> matching, TableRules flow) {
        this.name = name;
        this.matching = matching;
        this.flow = flow;
    }

    public List<Rule> rules() {
        return matching;
    }

    /** Returns the first of its {@link #targets}. */
    public Target target() {
        return targets().get(0);
    }

    /** Returns one target for each mode, in the order of {@link Rule.Mode}. */
    public List<Target> targets() {
        return modes().stream().sorted().map(this::targetOf).toList();
    }

    private Target targetOf(Rule.Mode wanted) {
        boolean existing = isExisting();
        String database = named(Setting.TARGET_DATABASE, flow.database().isEmpty() ? name.database() : flow.database());
        String table = (existing ? "" : flow.prefix()) + named(Setting.TARGET_TABLE, name.table());
        Target.Mode mode =
                switch (wanted) {
                    case MIRROR -> last(Setting.SOFT_DELETES, false) ? Target.Mode.SOFT_DELETES : Target.Mode.MIRROR;
                    case HISTORY -> Target.Mode.HISTORY;
                    case CHANGE_LOG -> last(Setting.PARQUET, false) ? Target.Mode.PARQUET_LOG : Target.Mode.ORC_LOG;
                };
        String suffix = mode == Target.Mode.HISTORY && !table.isEmpty() ? "_history" : "";
        return Target.of(new Target.Flags(new TableName(database, table + suffix), mode, mergesShards(), existing));
    }

    private Set<Rule.Mode> modes() {
        return last(Setting.MODES, Set.of(Rule.Mode.MIRROR));
    }

    public boolean has(Rule.Mode mode) {
        return modes().contains(mode);
    }

    /** Returns whether it keeps a change log and nothing else. */
    public boolean onlyLogs() {
        return modes().equals(Set.of(Rule.Mode.CHANGE_LOG));
    }

    public boolean isExisting() {
        return last(Setting.EXISTING, false);
    }

    public boolean mergesShards() {
        return last(Setting.SHARDS, false);
    }

    /** Returns whether a rule asks for Parquet for this mirror. A general rule is taken to be meant for the flow's logs, if it has any. */
    public boolean wantsMirrorInParquet() {
        return !has(Rule.Mode.CHANGE_LOG)
                && last(Setting.PARQUET, false)
                && matching.stream()
                        .anyMatch(rule -> rule.says(Setting.PARQUET, true)
                                && (rule.namesTable()
                                        || flow.rules().stream().noneMatch(any -> any.asksFor(Rule.Mode.CHANGE_LOG))));
    }

    /** Returns the columns that the rules give as the key, or none to use the source's own key. */
    public List<String> key() {
        return last(Setting.KEY, List.of());
    }

    /** Returns the excluded columns of each rule that has some. */
    public List<List<String>> exclusions() {
        return all(Setting.EXCLUDE);
    }

    /** Returns the included columns of each rule that lists them. */
    public List<List<String>> inclusions() {
        return all(Setting.INCLUDE);
    }

    public Map<String, Mask> masks() {
        return joined(Setting.MASK);
    }

    public Optional<Mask> maskOf(String column) {
        return nameFor(column).map(masks()::get);
    }

    /** Returns the name that each of some columns has in the targets. */
    public Map<String, String> renames() {
        return joined(Setting.RENAME);
    }

    public Condition where() {
        return last(Setting.WHERE, Condition.ALWAYS);
    }

    /** Returns whether a rule excludes the column, or lists those to include without it. */
    public boolean leavesOut(String column) {
        return excludes(column)
                || inclusions().stream()
                        .anyMatch(list -> list.stream().noneMatch(one -> Names.areOfOneColumn(one, column)));
    }

    /** Returns whether a rule says, by an empty exclusion, that the table is not to be taken for a copy of another. */
    public boolean isNoCopy() {
        return exclusions().contains(List.of());
    }

    public boolean excludes(String column) {
        return nameFor(column)
                .filter(named -> exclusions().stream().anyMatch(list -> list.contains(named)))
                .isPresent();
    }

    /** Returns none for a change log, which has partitions of its own. */
    public List<PartitionRule> partitions() {
        return onlyLogs() ? List.of() : last(Setting.PARTITIONS, List.of());
    }

    /** Returns what {@link Placement#respells} is to be. */
    public boolean respells() {
        return !partitions().isEmpty() && last(Setting.RESPELLS, false);
    }

    public int buckets() {
        return onlyLogs() ? 0 : last(Setting.BUCKETS, 0);
    }

    /** Returns whether a log begins with the rows that the table has. */
    public boolean copies() {
        return last(Setting.COPY, true);
    }

    /** Returns whether it says anything of a column of this name. */
    public boolean mentions(String column) {
        return nameFor(column).isPresent();
    }

    /**
     * Returns what the rules call a column, if they name it. A name that MySQL takes for the column's comes first.
     * After that, one counts that differs only in some language's letter case, as the Turkish ılık does from ILIK.
     */
    public Optional<String> nameFor(String column) {
        List<String> named = Stream.of(
                        exclusions().stream().flatMap(List::stream),
                        inclusions().stream().flatMap(List::stream),
                        masks().keySet().stream(),
                        renames().keySet().stream(),
                        where().columns(),
                        key().stream(),
                        partitions().stream().map(PartitionRule::column))
                .flatMap(names -> names)
                .toList();
        return named.stream()
                .filter(one -> Names.areOfOneColumn(one, column))
                .findFirst()
                .or(() -> named.stream().filter(column::equalsIgnoreCase).findFirst());
    }

    private <T> List<T> all(Setting<T> setting) {
        return matching.stream().flatMap(rule -> rule.get(setting).stream()).toList();
    }

    private <T> T last(Setting<T> setting, T otherwise) {
        T value = otherwise;
        for (Rule rule : matching) {
            value = rule.get(setting).orElse(value);
        }
        return value;
    }

    private <T> Map<String, T> joined(Setting<Map<String, T>> setting) {
        Map<String, T> byColumn = new TreeMap<>();
        all(setting).forEach(byColumn::putAll);
        return byColumn;
    }

    private String named(Setting<String> setting, String otherwise) {
        String value = otherwise;
        for (Rule rule : matching) {
            value = rule.get(setting)
                    .map(template -> rule.expand(template, name))
                    .orElse(value);
        }
        return value;
    }
}

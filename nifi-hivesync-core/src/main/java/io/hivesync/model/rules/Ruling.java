package io.hivesync.model.rules;

import io.hivesync.model.Names;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The combined effect of the rules on one table. A later rule overrides an earlier one, except that a column which any
 * rule leaves out stays out.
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

    public Target target() {
        boolean existing = last(Rule::existing, false);
        String database = named(Rule::targetDatabase, flow.database().isEmpty() ? name.database() : flow.database());
        String table = (existing ? "" : flow.prefix()) + named(Rule::targetTable, name.table());
        Target.Mode mode = !keepsLog()
                ? Target.Mode.MIRROR
                : last(Rule::parquet, false) ? Target.Mode.PARQUET_LOG : Target.Mode.ORC_LOG;
        return Target.of(new Target.Flags(new TableName(database, table), mode, mergesShards(), existing));
    }

    public boolean mergesShards() {
        return last(Rule::shards, false);
    }

    private boolean keepsLog() {
        return last(Rule::log, false);
    }

    /** Returns whether a rule asks for Parquet for this mirror. A general rule is taken to be meant for the flow's logs, if it has any. */
    public boolean wantsMirrorInParquet() {
        boolean hasLogs = flow.rules().stream().anyMatch(rule -> Boolean.TRUE.equals(rule.log()));
        return !keepsLog()
                && last(Rule::parquet, false)
                && matching.stream()
                        .anyMatch(rule -> Boolean.TRUE.equals(rule.parquet()) && (rule.namesTable() || !hasLogs));
    }

    /** Returns the columns that the rules give as the key, or none to use the source's own key. */
    public List<String> key() {
        return last(Rule::key, List.of());
    }

    /** Returns the excluded columns of each rule that has some. */
    public List<List<String>> exclusions() {
        return matching.stream().map(Rule::exclude).filter(Objects::nonNull).toList();
    }

    /** Returns the included columns of each rule that lists them. */
    public List<List<String>> inclusions() {
        return matching.stream().map(Rule::include).filter(Objects::nonNull).toList();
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
        return keepsLog() ? List.of() : last(Rule::partitions, List.of());
    }

    public int buckets() {
        return keepsLog() ? 0 : last(Rule::buckets, 0);
    }

    /** Returns whether a log begins with the rows that the table has. */
    public boolean copies() {
        return last(Rule::copy, true);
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
                        key().stream(),
                        partitions().stream().map(PartitionRule::column))
                .flatMap(names -> names)
                .toList();
        return named.stream()
                .filter(one -> Names.areOfOneColumn(one, column))
                .findFirst()
                .or(() -> named.stream().filter(column::equalsIgnoreCase).findFirst());
    }

    private <T> T last(Function<Rule, @Nullable T> setting, T otherwise) {
        T value = otherwise;
        for (Rule rule : matching) {
            value = Objects.requireNonNullElse(setting.apply(rule), value);
        }
        return value;
    }

    private String named(Function<Rule, @Nullable String> setting, String otherwise) {
        String value = otherwise;
        for (Rule rule : matching) {
            String template = setting.apply(rule);
            value = template == null ? value : rule.expand(template, name);
        }
        return value;
    }
}

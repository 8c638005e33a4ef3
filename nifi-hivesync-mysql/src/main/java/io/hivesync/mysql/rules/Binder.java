package io.hivesync.mysql.rules;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.Placement;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.PartitionRule;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Ruling;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.util.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules to one shape of a table, and refuses those that do not fit it. */
public final class Binder {
    private final TableRules rules;
    private final Ruling ruling;
    private final Target target;
    private final SourceTable shape;
    private final RuledColumns columns;

    public Binder(TableRules rules, TableName name, SourceTable shape, RuledColumns before) throws TableUnavailable {
        this.rules = rules;
        this.ruling = rules.of(name);
        this.target = ruling.target();
        this.shape = shape;
        this.columns = before.in(shape, name, rules);
    }

    /** Returns a sentence for each column that a rule for this very table excludes or includes, although the table has never had it. */
    public List<String> unknownColumns() {
        return ruling.rules().stream()
                .filter(Rule::namesTable)
                .flatMap(rule -> Stream.concat(
                        unknown(rule, "excludes", rule.exclude()), unknown(rule, "includes", rule.include())))
                .toList();
    }

    private Stream<String> unknown(Rule rule, String verb, @Nullable List<String> named) {
        return Stream.ofNullable(named)
                .flatMap(List::stream)
                .filter(column -> !columns.hasHad(column))
                .map(
                        column -> "the rule in line " + rule.line() + " " + verb + " " + column
                                + ", and the table has no such column. Correct the name; if the column was renamed, give its new one.");
    }

    /** Binds the rules for a table generation that begins with this shape. */
    public Binding begin() throws TableUnavailable {
        return follow(new Selection(List.of(), List.of(), Placement.NONE, target.ownsTable() ? 0 : shape.lastId() + 1));
    }

    /** Binds the rules for a table generation that continues in this shape. */
    public Binding follow(Selection earlier) throws TableUnavailable {
        if (target.table().table().isEmpty() || target.table().database().isEmpty()) {
            throw refusal("its target's name comes out empty", "Use a group that always matches some text");
        }
        if (target instanceof Target.Adopted && ruling.mergesShards()) {
            throw refusal(
                    "shards cannot be mirrored into an existing table",
                    "Take out existing, and let HiveSync make the table");
        }
        if (ruling.wantsMirrorInParquet()) {
            throw refusal(
                    "format: parquet is for change logs, and it is mirrored",
                    "Take format out, or add mode: change-log. A mirror is Parquet only in Iceberg and Hudi, where it needs no rule");
        }
        List<Integer> leftOut = new ArrayList<>();
        for (SourceColumn column : shape.columns()) {
            if (columns.leavesOut(column.name(), rules)) {
                if (shape.keyColumns().contains(column)) {
                    throw refusal(
                            "its column " + column.name()
                                    + " is part of the key that it is copied by, and so cannot be left out",
                            remedyForKey(column));
                }
                leftOut.add(column.id());
            }
        }
        if (leftOut.size() == shape.columns().size()) {
            throw refusal("all its columns are left out", "Keep one, or leave the table out with Table Name Pattern");
        }
        List<SourceColumn> scrubbed = shape.columns().stream()
                .map(column -> leftOut.contains(column.id()) ? column.startingAs(null) : column)
                .toList();
        Selection selection = new Selection(
                leftOut,
                key(),
                placement(earlier.placement()),
                earlier.firstAdded(),
                columns.excludedNames(ruling, rules));
        return new Binding(scrubbed.equals(shape.columns()) ? shape : shape.withColumns(scrubbed), columns, selection);
    }

    private String remedyForKey(SourceColumn column) {
        List<RuledColumns.Mention> causes =
                columns.causesOfLeavingOut(column.name(), rules).toList();
        return causes.stream().allMatch(RuledColumns.Mention::presumed)
                ? "It looks like a copy of " + causes.get(0).table()
                        + ". If it is none, give it a rule with exclude: []"
                : (causes.get(0).isExcluded(rules) ? "Take it out of exclude" : "Add it to include")
                        + ", or leave the table out";
    }

    private List<Integer> key() throws TableUnavailable {
        List<Integer> key = new ArrayList<>();
        for (String name : ruling.key()) {
            key.add(column(name, "key").id());
        }
        return Set.copyOf(key).equals(Set.copyOf(shape.keyIds())) ? List.of() : key;
    }

    private Placement placement(Placement earlier) throws TableUnavailable {
        List<Placement.Partition> partitions = new ArrayList<>();
        for (PartitionRule rule : ruling.partitions()) {
            Column column = column(rule.column(), "partition").toColumn();
            if (!target.existing() && shape.columns().stream().anyMatch(other -> other.isNamed(rule.name()))) {
                throw refusal(
                        "it has a column " + rule.name() + ", which is also the name of its partition column",
                        "Give that another name, as in day(created) as dt");
            }
            if (!suits(rule.unit(), column)) {
                throw refusal(
                        "it cannot be partitioned by " + rule + ", since that column is "
                                + column.type().name().toLowerCase(Locale.ROOT),
                        "Partition by an integer, a text or a date as it is, and by the year, month, day or hour of a time");
            }
            partitions.add(new Placement.Partition(rule.name(), column.id(), rule.unit()));
        }
        boolean shard = target instanceof Target.Shards;
        Placement wanted = new Placement(
                partitions, ruling.buckets(), shard ? Clock.SYSTEM.now().toEpochMilli() : 0);
        return wanted.spreadsLike(earlier) && (earlier.since() > 0 || !shard) ? earlier : wanted;
    }

    private static boolean suits(Placement.Unit unit, Column column) {
        return switch (column.type()) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, TEXT -> unit == Placement.Unit.VALUE;
            case DECIMAL -> unit == Placement.Unit.VALUE && column.scale() == 0;
            case DATE -> unit != Placement.Unit.HOUR;
            case DATETIME, TIMESTAMP -> unit != Placement.Unit.VALUE;
            case FLOAT, DOUBLE, BINARY -> false;
        };
    }

    private SourceColumn column(String name, String use) throws TableUnavailable {
        SourceColumn column = columns.find(name, shape)
                .orElseThrow(() -> refusal(
                        "it has no column " + name + " for its " + use,
                        "Correct the name, or add a rule for this table with " + use + ": []"));
        if (columns.leavesOut(column.name(), rules)) {
            throw refusal(
                    "its column " + column.name() + " is left out, and so cannot be in its " + use,
                    "Take it out of one of the two");
        }
        return column;
    }

    private TableUnavailable refusal(String cause, String remedy) {
        String lines = Joiner.on(", ").join(Lists.transform(ruling.rules(), Rule::line));
        return TableUnavailable.refused(
                cause + ". " + remedy + (lines.isEmpty() ? "." : " (Table Rules, line " + lines + ")."));
    }
}

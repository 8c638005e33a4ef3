package io.hivesync.mysql.rules;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.Ruling;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.rules.RuledColumns.Mention;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Extends a table's exclusions and masks to the new tables that are evidently copies of it. The binlog does not say where CREATE TABLE ... SELECT
 * took its rows from, so the evidence is in the names of the table and of its columns.
 */
public final class Lookalikes {
    private static final String MARK =
            "(?:bak|bkp?|backup|old|new|copy|clone|te?mp|orig(?:inal)?|archive|snap(?:shot)?|saved?|test|v?\\d+)";
    private static final Pattern SUFFIX = Pattern.compile("(?i)(?<=[^-_ ])(?:[-_ ]+" + MARK + "|(?<!\\d)\\d+)$");
    private static final Pattern PREFIX = Pattern.compile("(?i)^[-_ ]*" + MARK + "[-_ ]+(?=.)");

    /** A table from which a new one may have been copied. */
    public record Original(TableName name, RuledColumns columns) {}

    /** Reads the names of a table's columns from the source. */
    public interface Catalog {
        List<String> columnsOf(TableName table) throws SQLException;
    }

    /** A column of a new table, whose name is that of one which an original leaves out or masks. */
    private record Match(Original original, Mention mention, String column) {}

    private final TableRules rules;
    private final Supplier<Stream<Original>> bound;
    private final List<Original> described = new ArrayList<>();

    /** @param bound gives the tables to which the rules have been applied */
    public Lookalikes(TableRules rules, Supplier<Stream<Original>> bound) {
        this.rules = rules;
        this.bound = bound;
    }

    /** Learns the columns of tables that the rules have yet to be applied to, since a copy's turn may come before theirs. */
    public void describe(Collection<TableName> tables, Catalog catalog) throws SQLException {
        for (TableName name : tables) {
            if (rules.of(name).rules().stream().anyMatch(rule -> rule.protectsColumns() && !rule.coversAllTables())) {
                described.add(new Original(name, RuledColumns.of(catalog.columnsOf(name), name, rules)));
            }
        }
    }

    /** Adds to what a new table knows of its columns those that it must leave out or mask as a copy. */
    public RuledColumns protect(TableName name, List<String> columns, RuledColumns own) {
        List<String> present = Lists.transform(columns, RuledColumns::lower);
        return own.with(matches(name, present, own)
                .filter(match -> isNamedAfter(name, match.original().name())
                        || hasColumnsOf(present, match.original().columns().known()))
                .map(match -> match.mention().presumedOf(match.column()))
                .distinct()
                .toList());
    }

    /** Returns what the user should know of a new table: that it is taken for a copy, or that it may be one. */
    public List<String> warnings(TableName name, List<String> columns, RuledColumns own) {
        List<String> warnings = new ArrayList<>();
        List<Mention> presumed = own.mentions().stream()
                .filter(mention -> mention.presumed() && mention.isProtected(rules))
                .toList();
        if (!presumed.isEmpty()) {
            warnings.add(
                    "Table " + name + " looks like a copy of " + presumed.get(0).table() + ", so it is captured "
                            + effectsOf(presumed) + " too. If it is no copy, give it a rule with exclude: [].");
        }
        List<Match> open = matches(name, Lists.transform(columns, RuledColumns::lower), own)
                // A list of columns to include also leaves out harmless ones, whose names many tables have.
                .filter(match -> match.mention().isNamedSecret(rules))
                .toList();
        if (!open.isEmpty()) {
            warnings.add("Table " + name + " is captured with "
                    + open.stream().map(Match::column).distinct().toList() + ", although Table Rules "
                    + (open.get(0).mention().isExcluded(rules)
                            ? "exclude " + open.get(0).column() + " from "
                            : "mask " + open.get(0).column() + " in ")
                    + open.get(0).original().name()
                    + ". Exclude or mask that here too, or give the table a rule with exclude: [].");
        }
        return warnings;
    }

    private String effectsOf(List<Mention> presumed) {
        Map<Boolean, List<String>> leftOut = presumed.stream()
                .collect(Collectors.groupingBy(
                        mention -> mention.isLeftOut(rules),
                        TreeMap::new,
                        Collectors.mapping(Mention::now, Collectors.toList())));
        return leftOut.entrySet().stream()
                .map(some -> (some.getKey() ? "without " : "with masks on ")
                        + some.getValue().stream().distinct().toList())
                .collect(joining(" and "));
    }

    private Stream<Match> matches(TableName name, List<String> present, RuledColumns own) {
        Ruling ruling = rules.of(name);
        if (ruling.isNoCopy() || !rules.protectColumns()) {
            return Stream.empty();
        }
        Set<String> open = Set.copyOf(present.stream()
                .filter(column -> !ruling.excludes(column)
                        && ruling.maskOf(column).isEmpty()
                        && !own.leavesOut(column, rules)
                        && own.maskOf(column, rules).isEmpty())
                .toList());
        // The rules also know an original that is gone, or is not captured.
        Stream<Original> namesakes = stems(name.table())
                .skip(1)
                .map(stem -> new TableName(name.database(), stem))
                .map(stem -> new Original(stem, RuledColumns.of(present, stem, rules)));
        return Stream.concat(namesakes, Stream.concat(bound.get(), described.stream()))
                .<Match>mapMulti((original, found) -> {
                    for (Mention mention : original.columns().mentions()) {
                        String column = open.contains(mention.now()) ? mention.now() : mention.named();
                        if (open.contains(column) && mention.isProtected(rules)) {
                            found.accept(new Match(original, mention, column));
                        }
                    }
                })
                .filter(match -> !match.original().name().equals(name)
                        && !areShardsOfOneTable(ruling, match.original().name()));
    }

    private boolean areShardsOfOneTable(Ruling ruling, TableName other) {
        return ruling.mergesShards() && ruling.target().equals(rules.of(other).target());
    }

    /** Returns the name, and what is left of it as each mark of a copy is taken off. */
    private static Stream<String> stems(String table) {
        String stem = SUFFIX.matcher(table).replaceFirst("");
        if (stem.equals(table)) {
            stem = PREFIX.matcher(table).replaceFirst("");
        }
        return stem.equals(table) ? Stream.of(table) : Stream.concat(Stream.of(table), stems(stem));
    }

    private static boolean isNamedAfter(TableName name, TableName original) {
        return stems(name.table()).anyMatch(original.table()::equalsIgnoreCase);
    }

    private static boolean hasColumnsOf(List<String> columns, List<String> original) {
        long shared = columns.stream().filter(Set.copyOf(original)::contains).count();
        return shared >= 2 && (shared == original.size() || 4 * shared >= 3L * columns.size());
    }
}

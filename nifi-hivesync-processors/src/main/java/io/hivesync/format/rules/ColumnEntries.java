package io.hivesync.format.rules;

import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.rules.Mask;
import io.hivesync.model.rules.PartitionRule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads those keys of a rule that name columns. */
final class ColumnEntries {
    private static final Pattern PARTITION =
            Pattern.compile("(?is)(?:(\\w+)\\s*\\(\\s*(.+?)\\s*\\)|([^()]+?))(?:\\s+as\\s+(\\S+))?");
    private static final Pattern LAST = Pattern.compile("(?i)last[ _-]*(?:\\(\\s*(\\d{1,3})\\s*\\)|(\\d{1,3}))");

    private ColumnEntries() {}

    static @Nullable List<String> list(YamlEntries entries, String key) {
        List<String> items = entries.list(key);
        if (items == null) {
            return null;
        }
        List<String> names = items.stream().map(ColumnEntries::column).toList();
        if (!entries.isList(key) && items.stream().anyMatch(item -> item.matches("[^`]*\\s.*"))) {
            throw entries.refusal(
                    key, "needs commas between its columns, and a list in [ ] for a name that has a space.");
        }
        if (items.stream().anyMatch(item -> item.contains("*") && !item.startsWith("`"))) {
            throw entries.refusal(
                    key,
                    "takes the names of columns, and no patterns. List each one, in backticks if its name has a *.");
        }
        return names.stream().distinct().toList();
    }

    static @Nullable List<String> included(YamlEntries entries) {
        List<String> columns = list(entries, "include");
        if (columns != null && columns.isEmpty()) {
            throw entries.refusal("include", "lists no column. Name those that may leave the source, or take it out.");
        }
        return columns;
    }

    static String column(String typed) {
        return typed.replaceFirst("(?s)^`(.+)`$", "$1").toLowerCase(Locale.ROOT);
    }

    static @Nullable List<PartitionRule> partitions(YamlEntries entries) {
        List<String> items = entries.list("partition");
        if (items == null) {
            return null;
        }
        List<PartitionRule> partitions =
                items.stream().map(item -> partition(entries, item)).toList();
        if (partitions.stream().map(PartitionRule::name).distinct().count() < partitions.size()) {
            throw entries.refusal(
                    "partition", "gives two partition columns one name. Name one of them, as in day(created) as dt");
        }
        return partitions;
    }

    private static PartitionRule partition(YamlEntries entries, String item) {
        Matcher parts = PARTITION.matcher(item);
        String function = parts.matches() ? Objects.requireNonNullElse(parts.group(1), "value") : "";
        Placement.Unit unit = Stream.of(Placement.Unit.values())
                .filter(one -> one.label().equalsIgnoreCase(function))
                .findFirst()
                .orElse(null);
        if (unit == null) {
            throw entries.refusal(
                    "partition",
                    "cannot be " + item
                            + ". Write a column, or year, month, day or hour of one, as in day(created) as dt");
        }
        String column = column(Objects.requireNonNullElse(parts.group(2), parts.group(3)));
        String name = parts.group(4) != null
                ? column(parts.group(4))
                : Names.ascii(column).replaceFirst("^_+", "") + "_"
                        + (unit == Placement.Unit.VALUE ? "part" : unit.label());
        // Hive treats a folder whose name starts with _ as hidden.
        if (!RulesYaml.isName(name) || name.startsWith("_")) {
            throw entries.refusal(
                    "partition",
                    "cannot have a column named " + name
                            + ". Give it a name of letters, digits and _ that starts with a letter, as in day(created) as dt");
        }
        return new PartitionRule(name, column, unit);
    }

    static @Nullable Map<String, Mask> masks(YamlEntries entries) {
        return byColumn(entries, "mask", "{email: hash}", typed -> {
            Matcher last = LAST.matcher(typed);
            int kept = last.matches() ? Integer.parseInt(Objects.requireNonNullElse(last.group(1), last.group(2))) : 0;
            return kept > 0
                    ? Mask.last(kept)
                    : Stream.of(Mask.HASH, Mask.REDACT)
                            .filter(mask -> mask.toString().equalsIgnoreCase(typed))
                            .findFirst()
                            .orElseThrow(() -> entries.refusal(
                                    "mask",
                                    "cannot be " + typed
                                            + ". Write hash, redact, or the characters to keep as in last(4)"));
        });
    }

    static @Nullable Map<String, String> renames(YamlEntries entries) {
        return byColumn(entries, "rename", "{cust_nm: customer_name}", typed -> {
            String name = column(typed);
            if (name.length() > RulesYaml.LONGEST_NAME || name.startsWith(Names.OWN_PREFIX)) {
                throw entries.refusal(
                        "rename",
                        "cannot give the name " + name + ". Choose one of up to " + RulesYaml.LONGEST_NAME
                                + " characters that does not start with " + Names.OWN_PREFIX);
            }
            return name;
        });
    }

    private static <T> @Nullable Map<String, T> byColumn(
            YamlEntries entries, String key, String example, Function<String, T> read) {
        if (!entries.has(key)) {
            return null;
        }
        Map<String, T> values = new TreeMap<>();
        for (Map.Entry<String, String> pair : entries.pairs(key, example)) {
            if (pair.getKey().matches("[^`].*[*,].*|\\*.*")) {
                throw entries.refusal(
                        key,
                        "takes one column at a time, and no patterns, as in " + example
                                + ". Put a name that has a * or a comma in backticks.");
            }
            if (values.put(column(pair.getKey()), read.apply(pair.getValue())) != null) {
                throw entries.refusal(key, "has the column " + pair.getKey() + " twice. Take one out.");
            }
        }
        return values;
    }
}

package io.hivesync.format.rules;

import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.PartitionRule;
import io.hivesync.model.rules.Rule;
import java.io.StringReader;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/** Reads the table rules. Each refusal is an {@link IllegalArgumentException} that gives the line, the cause and the remedy. */
public final class RulesYaml {
    private static final int LONGEST = 1 << 20;
    // A ROW__ID has twelve bits for the bucket.
    private static final int MOST_BUCKETS = 4096;
    private static final int LONGEST_NAME = 128;
    private static final List<String> KEYS = List.of(
            "database",
            "table",
            "target-database",
            "target-table",
            "shards",
            "key",
            "exclude",
            "include",
            "partition",
            "buckets",
            "mode",
            "format",
            "existing",
            "copy");
    private static final Pattern WILDCARD = Pattern.compile("(?:^|(?<!\\\\)\\w)\\*|%");
    private static final Pattern LIST = Pattern.compile("[,;]\\s*\\p{L}");
    private static final Pattern QUALIFIED = Pattern.compile("(.+?)(?:\\\\\\.(.+)|\\.(\\w.*))");
    private static final Pattern PARTITION =
            Pattern.compile("(?is)(?:(\\w+)\\s*\\(\\s*(.+?)\\s*\\)|([^()]+?))(?:\\s+as\\s+(\\S+))?");

    private RulesYaml() {}

    public static List<Rule> parse(String text) {
        if (text.length() > LONGEST) {
            throw new IllegalArgumentException(
                    "it is longer than " + LONGEST + " characters. Let one pattern stand for many tables.");
        }
        // Pages that rules are copied from often indent with no-break spaces.
        Node root = compose(Normalizer.normalize(text, Normalizer.Form.NFC).replace('\u00a0', ' '));
        if (root == null || root.getTag().equals(Tag.NULL)) {
            return List.of();
        }
        return (root instanceof SequenceNode list ? list.getValue() : List.of(root))
                .stream().map(node -> rule(new YamlEntries(node, KEYS))).toList();
    }

    private static @Nullable Node compose(String text) {
        try {
            return new Yaml(new LoaderOptions()).compose(new StringReader(text));
        } catch (MarkedYAMLException e) {
            throw new IllegalArgumentException(
                    "line " + (e.getProblemMark().getLine() + 1) + " is not YAML: " + e.getProblem()
                            + ". Start each rule with \"- \", line its keys up with spaces, put a space after each colon, and put a value that has signs in single quotes.",
                    e);
        } catch (ReaderException e) {
            long line = 1
                    + text.codePoints()
                            .limit(e.getPosition())
                            .filter(letter -> letter == '\n')
                            .count();
            throw new IllegalArgumentException("line " + line + " has a control character. Type it again.", e);
        } catch (YAMLException e) {
            throw new IllegalArgumentException("it is not YAML: " + e.getMessage(), e);
        }
    }

    private static Rule rule(YamlEntries entries) {
        TableName source = source(entries);
        Pattern table = pattern(entries, "table", source.table());
        Rule rule = new Rule(
                entries.line(),
                pattern(entries, entries.has("database") ? "database" : "table", source.database()),
                table,
                template(entries, "target-database", table),
                template(entries, "target-table", table),
                columns(entries, "key"),
                columns(entries, "exclude"),
                included(entries),
                partitions(entries),
                entries.number("buckets", MOST_BUCKETS),
                entries.flag("shards"),
                entries.either("mode", "change-log", "mirror"),
                entries.either("format", "parquet", "orc"),
                entries.flag("existing"),
                entries.flag("copy"));
        for (String key : keysThatContradictTheMode(rule)) {
            if (entries.has(key)) {
                throw entries.refusal(
                        key,
                        "does not go with this mode: a mirror is always ORC, and a change log is partitioned by dt and hr. Take it out.");
            }
        }
        return rule;
    }

    private static List<String> keysThatContradictTheMode(Rule rule) {
        if (Boolean.TRUE.equals(rule.log())) {
            return List.of("partition", "buckets");
        }
        return Boolean.FALSE.equals(rule.log()) && Boolean.TRUE.equals(rule.parquet()) ? List.of("format") : List.of();
    }

    /** Returns the patterns of the database and the table. A rule with no database key may give both under table, as in shop.orders. */
    private static TableName source(YamlEntries entries) {
        String table = Objects.requireNonNullElse(entries.text("table"), ".*");
        Matcher qualified = QUALIFIED.matcher(table);
        if (!qualified.matches()) {
            return new TableName(Objects.requireNonNullElse(entries.text("database"), ".*"), table);
        }
        if (entries.has("database")) {
            throw entries.refusal(
                    "table",
                    "names a database, and so does database. Give only the table's name here, and [.] for a dot in it.");
        }
        String own = Objects.requireNonNullElse(qualified.group(2), qualified.group(3));
        if (QUALIFIED.matcher(own).matches()) {
            throw entries.refusal(
                    "table",
                    "names a database more than once. Give that under database, and the tables as in orders|items");
        }
        return new TableName(qualified.group(1), own);
    }

    private static Pattern pattern(YamlEntries entries, String key, String text) {
        if (LIST.matcher(text).find()) {
            throw entries.refusal(key, "is one regular expression, and no list. Write it as in orders|items");
        }
        if (WILDCARD.matcher(text).find()) {
            throw entries.refusal(
                    key,
                    "is a regular expression, and " + text
                            + " looks like a wildcard. Write .* for any text, as in orders_.*");
        }
        try {
            return Pattern.compile(
                    text.replace("`", ""), Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        } catch (PatternSyntaxException e) {
            throw entries.refusal(
                    key,
                    "is no regular expression: " + e.getDescription()
                            + ". Put \\ before a bracket that is part of the name.");
        }
    }

    private static @Nullable String template(YamlEntries entries, String key, Pattern table) {
        String text = entries.text(key);
        if (text == null) {
            return null;
        }
        int groups = table.matcher("").groupCount();
        if (Rule.PLACEHOLDER
                .matcher(text)
                .results()
                .anyMatch(found -> found.group().matches(".*\\d}?")
                        && Integer.parseInt(found.group().replaceAll("\\D", "")) > groups)) {
            throw entries.refusal(
                    key, "uses a group that the table's pattern lacks. Put that part of the pattern in parentheses.");
        }
        String name = text.replace("`", "");
        if (!isName(Rule.PLACEHOLDER.matcher(name).replaceAll("x"))) {
            throw entries.refusal(
                    key,
                    "must be one name of up to " + LONGEST_NAME
                            + " letters, digits and _, in which $database, $table and $1 to $9 may stand. The database goes under target-database, and the table under target-table.");
        }
        return name;
    }

    /** Returns whether Hive takes the text as the name of a table or a database. */
    public static boolean isName(String text) {
        return text.matches("\\w{1," + LONGEST_NAME + "}");
    }

    private static @Nullable List<String> columns(YamlEntries entries, String key) {
        List<String> items = entries.list(key);
        if (items == null) {
            return null;
        }
        List<String> names = items.stream().map(RulesYaml::column).toList();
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

    private static @Nullable List<String> included(YamlEntries entries) {
        List<String> columns = columns(entries, "include");
        if (columns != null && columns.isEmpty()) {
            throw entries.refusal("include", "lists no column. Name those that may leave the source, or take it out.");
        }
        return columns;
    }

    private static String column(String typed) {
        return typed.replaceFirst("(?s)^`(.+)`$", "$1").toLowerCase(Locale.ROOT);
    }

    private static @Nullable List<PartitionRule> partitions(YamlEntries entries) {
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
        if (!isName(name) || name.startsWith("_")) {
            throw entries.refusal(
                    "partition",
                    "cannot have a column named " + name
                            + ". Give it a name of letters, digits and _ that starts with a letter, as in day(created) as dt");
        }
        return new PartitionRule(name, column, unit);
    }
}

package io.hivesync.format.rules;

import io.hivesync.model.TableName;
import io.hivesync.model.rules.Condition;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Setting;
import java.io.StringReader;
import java.text.Normalizer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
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
    static final int LONGEST_NAME = 128;
    private static final List<String> KEYS = List.of(
            "database",
            "table",
            "target-database",
            "target-table",
            "shards",
            "key",
            "exclude",
            "include",
            "mask",
            "rename",
            "where",
            "partition",
            "partition-values",
            "buckets",
            "mode",
            "deletes",
            "format",
            "existing",
            "copy");
    private static final Pattern WILDCARD = Pattern.compile("(?:^|(?<!\\\\)\\w)\\*|%");
    private static final Pattern LIST = Pattern.compile("[,;]\\s*\\p{L}");
    private static final Pattern QUALIFIED = Pattern.compile("(.+?)(?:\\\\\\.(.+)|\\.(\\w.*))");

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
                        table)
                .with(Setting.TARGET_DATABASE, template(entries, "target-database", table))
                .with(Setting.TARGET_TABLE, template(entries, "target-table", table))
                .with(Setting.KEY, ColumnEntries.list(entries, "key"))
                .with(Setting.EXCLUDE, ColumnEntries.list(entries, "exclude"))
                .with(Setting.INCLUDE, ColumnEntries.included(entries))
                .with(Setting.MASK, ColumnEntries.masks(entries))
                .with(Setting.RENAME, ColumnEntries.renames(entries))
                .with(Setting.WHERE, where(entries))
                .with(Setting.PARTITIONS, ColumnEntries.partitions(entries))
                .with(Setting.RESPELLS, entries.either("partition-values", "source", "keep"))
                .with(Setting.BUCKETS, entries.number("buckets", MOST_BUCKETS))
                .with(Setting.SHARDS, entries.flag("shards"))
                .with(Setting.MODES, entries.words("mode", Rule.Mode.class))
                .with(Setting.SOFT_DELETES, entries.either("deletes", "soft", "hard"))
                .with(Setting.PARQUET, entries.either("format", "parquet", "orc"))
                .with(Setting.EXISTING, entries.flag("existing"))
                .with(Setting.COPY, entries.flag("copy"));
        if (entries.has("mode")) {
            requireKeysOfItsModes(entries, rule);
        }
        return rule;
    }

    private static void requireKeysOfItsModes(YamlEntries entries, Rule rule) {
        for (String key : List.of("partition", "buckets")) {
            if (entries.has(key) && !rule.asksFor(Rule.Mode.MIRROR) && !rule.asksFor(Rule.Mode.HISTORY)) {
                throw entries.refusal(
                        key, "does not go with this mode: a change log is partitioned by dt and hr. Take it out.");
            }
        }
        if (rule.says(Setting.PARQUET, true) && !rule.asksFor(Rule.Mode.CHANGE_LOG)) {
            throw entries.refusal(
                    "format", "does not go with this mode: a mirror is always ORC, and so is a history. Take it out.");
        }
        if (rule.says(Setting.SOFT_DELETES, true) && !rule.asksFor(Rule.Mode.MIRROR)) {
            throw entries.refusal(
                    "deletes",
                    "does not go with this mode: only a mirror would lose its deleted rows. Add mirror to mode, or take it out.");
        }
    }

    private static @Nullable Condition where(YamlEntries entries) {
        String text = entries.text("where");
        try {
            return text == null ? null : ConditionSql.parse(text);
        } catch (IllegalArgumentException e) {
            throw entries.refusal("where", String.valueOf(e.getMessage()));
        }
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
}

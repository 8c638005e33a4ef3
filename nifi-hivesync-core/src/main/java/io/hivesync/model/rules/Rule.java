package io.hivesync.model.rules;

import io.hivesync.model.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the table rules. A setting that it does not give is null.
 *
 * @param line where it begins
 */
public record Rule(
        int line,
        Pattern database,
        Pattern table,
        @Nullable String targetDatabase,
        @Nullable String targetTable,
        @Nullable List<String> key,
        @Nullable List<String> exclude,
        @Nullable List<String> include,
        @Nullable List<PartitionRule> partitions,
        @Nullable Integer buckets,
        @Nullable Boolean shards,
        @Nullable Boolean log,
        @Nullable Boolean parquet,
        @Nullable Boolean existing,
        @Nullable Boolean copy) {
    /** This matches the parts of a target's name that are taken from the source's name. */
    public static final Pattern PLACEHOLDER =
            Pattern.compile("(?i)\\$(?:\\{(database|table|[1-9])}|(database|table|[1-9]))");

    private static final Pattern ONE_NAME = Pattern.compile("[\\p{L}\\p{N}_ -]+");

    public boolean matches(TableName name) {
        return database.matcher(name.database()).matches()
                && table.matcher(name.table()).matches();
    }

    public Rule withPatterns(UnaryOperator<Pattern> change) {
        return new Rule(
                line,
                change.apply(database),
                change.apply(table),
                targetDatabase,
                targetTable,
                key,
                exclude,
                include,
                partitions,
                buckets,
                shards,
                log,
                parquet,
                existing,
                copy);
    }

    /** Returns whether it has a say in which columns leave the source. */
    public boolean selectsColumns() {
        return exclude != null || include != null;
    }

    /** Returns whether it spells a table's name out, and so must be right about its columns. */
    public boolean namesTable() {
        return ONE_NAME.matcher(table.pattern()).matches();
    }

    /** Fills in the placeholders, for a table that matches. */
    String expand(String template, TableName name) {
        Matcher groups = table.matcher(name.table());
        boolean matches = groups.matches();
        return PLACEHOLDER.matcher(template).replaceAll(found -> {
            String word =
                    Objects.requireNonNullElse(found.group(1), found.group(2)).toLowerCase(Locale.ROOT);
            return Matcher.quoteReplacement(
                    switch (word) {
                        case "database" -> name.database();
                        case "table" -> name.table();
                        default -> matches ? Objects.toString(groups.group(Integer.parseInt(word)), "") : "";
                    });
        });
    }
}

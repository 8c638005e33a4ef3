package io.hivesync.model.rules;

import io.hivesync.model.TableName;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the table rules.
 *
 * @param line where it begins
 */
public record Rule(int line, Pattern database, Pattern table, Map<Setting<?>, Object> settings) {
    /** The tables that a source table can be kept in. */
    public enum Mode {
        MIRROR,
        HISTORY,
        CHANGE_LOG
    }

    /** This matches the parts of a target's name that are taken from the source's name. */
    public static final Pattern PLACEHOLDER =
            Pattern.compile("(?i)\\$(?:\\{(database|table|[1-9])}|(database|table|[1-9]))");

    private static final Pattern ONE_NAME = Pattern.compile("[\\p{L}\\p{N}_ -]+");

    /** Makes a rule that says nothing yet. */
    public Rule(int line, Pattern database, Pattern table) {
        this(line, database, table, Map.of());
    }

    /** A null value adds nothing. */
    public <T> Rule with(Setting<T> setting, @Nullable T value) {
        if (value == null) {
            return this;
        }
        Map<Setting<?>, Object> all = new HashMap<>(settings);
        all.put(setting, value);
        return new Rule(line, database, table, all);
    }

    @SuppressWarnings("unchecked") // The method with gives each setting a value of its own type.
    public <T> Optional<T> get(Setting<T> setting) {
        return Optional.ofNullable((T) settings.get(setting));
    }

    public boolean says(Setting<Boolean> flag, boolean value) {
        return get(flag).equals(Optional.of(value));
    }

    public boolean asksFor(Mode mode) {
        return get(Setting.MODES).orElse(Set.of()).contains(mode);
    }

    public boolean matches(TableName name) {
        return database.matcher(name.database()).matches()
                && table.matcher(name.table()).matches();
    }

    public Rule withPatterns(UnaryOperator<Pattern> change) {
        return new Rule(line, change.apply(database), change.apply(table), settings);
    }

    /** Returns whether it has a say in which columns leave the source as they are. */
    public boolean protectsColumns() {
        return Stream.of(Setting.EXCLUDE, Setting.INCLUDE, Setting.MASK).anyMatch(settings::containsKey);
    }

    public boolean coversAllTables() {
        return database.pattern().equals(".*") && table.pattern().equals(".*");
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

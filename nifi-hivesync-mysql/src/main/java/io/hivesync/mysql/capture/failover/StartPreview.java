package io.hivesync.mysql.capture.failover;

import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Ruling;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.RuleApplier;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.Lookalikes;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.util.Check;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Tells Verify what a start would do with each table. It changes nothing. */
final class StartPreview {
    private final CaptureSettings settings;
    private final RuleApplier rules;
    private final Map<TableName, CaptureState.Table> stored = new HashMap<>();
    private final Map<String, List<TableName>> byHiveName = new TreeMap<>();
    private final Map<Rule, Set<String>> columnsByRule = new HashMap<>();
    private final List<Check> ofCopies = new ArrayList<>();

    StartPreview(CaptureSettings settings, Optional<CaptureState> state) {
        this.settings = settings;
        Lookalikes lookalikes = new Lookalikes(
                settings.rules(),
                () -> stored.values().stream().map(table -> new Lookalikes.Original(table.name(), table.ruled())));
        this.rules = new RuleApplier(settings, lookalikes, note -> {}, note -> {});
        state.ifPresent(one -> one.tables().forEach(table -> stored.put(table.name(), table)));
    }

    /** It must come before any table is previewed. */
    void describe(List<TableName> tables, SourceCatalog catalog) throws SQLException {
        rules.lookalikes().describe(tables, catalog::columnNames);
    }

    Check of(TableName name, SourceTable described) throws TableUnavailable {
        CaptureState.Table known = stored.get(name);
        TrackedTable table = known == null ? new TrackedTable(name, Set.of()) : TrackedTable.restore(known);
        Ruling ruling = rules.of(name);
        for (Rule rule : ruling.rules()) {
            Set<String> columns =
                    columnsByRule.computeIfAbsent(rule, any -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
            described.columns().forEach(column -> columns.add(column.name()));
            table.ruled().mentions().forEach(mention -> columns.add(mention.named()));
        }
        Binding binding = rules.begin(table, described);
        rules.warningsOf(table, binding)
                .forEach(warning -> ofCopies.add(Check.warning("Excluded columns of " + name, warning)));
        Target target = ruling.target();
        String hiveName = spelled(target.table().database()) + "."
                + spelled(target.table().table()) + (target.keepsLog() && !target.existing() ? "_changes" : "");
        if (!target.shards()) {
            byHiveName.computeIfAbsent(hiveName, any -> new ArrayList<>()).add(name);
        }
        String plan = destination(target, hiveName) + details(ruling, binding);
        return Check.passed("Table " + name, plan + ". " + start(table, ruling));
    }

    private static String spelled(String name) {
        return Names.ascii(name.toLowerCase(Locale.ROOT));
    }

    private static String destination(Target target, String hiveName) {
        return (target.keepsLog() ? "Logged" : "Mirrored") + (target.shards() ? " as a shard" : "") + " in "
                + (target.existing() ? "the existing table " : "") + hiveName
                + ((target.mode() == Target.Mode.PARQUET_LOG && !target.existing()) ? ", as Parquet" : "");
    }

    private static String details(Ruling ruling, Binding binding) {
        TableDefinition definition = binding.definition();
        List<String> leftOut = binding.shape().columns().stream()
                .filter(column -> binding.selection().leftOut().contains(column.id()))
                .map(SourceColumn::name)
                .toList();
        List<String> key = Lists.transform(definition.keyColumns(), Column::name);
        return (key.isEmpty() ? ", with no key" : ", by the key " + key)
                + (leftOut.isEmpty() ? "" : ", without " + leftOut)
                + (ruling.partitions().isEmpty() ? "" : ", partitioned by " + ruling.partitions())
                + (ruling.buckets() == 0 ? "" : ", in " + ruling.buckets() + " buckets");
    }

    private String start(TrackedTable table, Ruling ruling) {
        if (table.generation() == null) {
            return rules.beginsWithCopy(table.name())
                    ? "Its rows will be copied."
                    : "It will be followed with no copy.";
        }
        Target target = table.chain().state().naming().target();
        Placement placement = table.selection().placement();
        rules.applyAgain(table, Sequence.NONE);
        if (table.wantsCopy()) {
            return "Its rows will be copied again.";
        }
        return "It goes on where it is" + (target.equals(ruling.target()) ? "" : ", under its new name")
                + (placement.spreadsLike(table.selection().placement()) ? "." : ", and Hive will rewrite its rows.");
    }

    /** Returns warnings about rules that look like mistakes. Every table must have been previewed first. */
    List<Check> warnings() {
        List<Check> warnings = new ArrayList<>(ofCopies);
        for (Rule rule : settings.rules().rules()) {
            Set<String> columns = columnsByRule.get(rule);
            String step = "Rule in line " + rule.line();
            if (columns == null) {
                String remedy = "Its patterns must match the whole name of a database and of a table.";
                warnings.add(Check.warning(step, "It matches no captured table. " + remedy));
                continue;
            }
            Stream.ofNullable(rule.exclude())
                    .flatMap(List::stream)
                    .filter(column -> !columns.contains(column))
                    .forEach(column -> warnings.add(Check.warning(
                            step, "It excludes " + column + ", which none of its tables has. Check the name.")));
        }
        byHiveName.forEach((hiveName, tables) -> {
            if (tables.size() > 1) {
                String clash = tables.size() + " tables aim at it, such as " + tables.subList(0, 2);
                String remedy = "Set shards: true to merge them, or put $database or $table in their target.";
                warnings.add(
                        Check.warning("Target " + hiveName, clash + ", and only one can have that name. " + remedy));
            }
        });
        return warnings;
    }
}

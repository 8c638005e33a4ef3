package io.hivesync.hive.log;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.LogRow;
import io.hivesync.store.LogScope;
import io.hivesync.util.Digests;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A change log as Hive described it.
 *
 * @param existing whether the user made it
 * @param clock the columns that commit time fills
 */
public record LogTable(UserTable table, boolean existing, LogOwnership owner, List<CommitTimeColumn> clock) {
    private static final Pattern NOT_IN_PARQUET = Pattern.compile("[\\s;{}()=]");
    private static final int NAME_DIGITS = 4;

    HiveName name() {
        return table.name();
    }

    /** Returns the name of a view or a table that goes with it. */
    HiveName nameOfCompanion(String suffix) {
        String base = name().table().replaceFirst(Pattern.quote(LogScope.USUAL.suffix()) + "$", "");
        return HiveName.of(new TableName(name().database(), base + suffix));
    }

    /** Whether HiveSync made it, as an ACID table. */
    boolean isOwnAcid() {
        return !existing && table.fullAcid();
    }

    /** Returns the period that one partition covers, if the log is partitioned by commit time alone. */
    Optional<LogPeriod> period() {
        List<String> partitions = table.columns().stream()
                .filter(TableColumn::partitions)
                .map(TableColumn::name)
                .toList();
        return clock.contains(CommitTimeColumn.DT) && partitions.equals(CommitTimeColumn.namesOf(clock))
                ? Optional.of(clock.get(clock.size() - 1).periodIn(owner.hours()))
                : Optional.empty();
    }

    /** Returns the partitions that these rows go to, in a log that HiveSync made. */
    Stream<TablePartition> placesOf(List<LogRow> rows) {
        return rows.stream()
                .map(this::hourOf)
                .distinct()
                .map(hour -> new TablePartition(
                        name(), "dt=" + CommitTimeColumn.DT.textOf(hour) + "/hr=" + CommitTimeColumn.HR.textOf(hour)));
    }

    ZonedDateTime hourOf(LogRow row) {
        return CommitTimeColumn.HR.periodIn(owner.hours()).startOf(row).atZone(owner.hours());
    }

    /** Splits rows into runs, in their order, each with at most this many distinct hours of commit time. */
    List<List<LogRow>> byHours(List<LogRow> rows, int most) {
        List<List<LogRow>> runs = new ArrayList<>();
        Set<ZonedDateTime> hours = new HashSet<>();
        int start = 0;
        for (int i = 0; i < rows.size(); i++) {
            ZonedDateTime hour = hourOf(rows.get(i));
            if (hours.add(hour) && hours.size() > most) {
                runs.add(rows.subList(start, i));
                start = i;
                hours.retainAll(Set.of(hour));
            }
        }
        runs.add(rows.subList(start, rows.size()));
        return runs;
    }

    boolean isParquet() {
        return table.files().serde().endsWith("ParquetHiveSerDe");
    }

    /** Returns a source's columns under the names that this log and its view have for them. */
    List<HiveColumn> columnsOf(TableDefinition shape) {
        return existing ? HiveColumn.of(shape, table) : columnsOf(shape, spellingOf(owner.mode()));
    }

    /** Returns them for a log that HiveSync made, with this naming for those that it lacks. */
    List<HiveColumn> columnsOf(TableDefinition shape, ColumnNaming naming) {
        Target.Mode mode = owner.mode();
        return HiveColumn.of(
                shape, naming, column -> table.has(nameOf(column, mode)) || table.has(nameWithType(column, mode)));
    }

    // Parquet logs are never compacted.
    static ColumnNaming spellingOf(Target.Mode mode) {
        return mode == Target.Mode.PARQUET_LOG ? ColumnNaming.READABLE : ColumnNaming.COMPACTABLE;
    }

    /** Returns the column that can take a source's column, if the table has one. */
    Optional<TableColumn> placeOf(HiveColumn column) {
        if (existing) {
            return table.find(column.name()).filter(own -> own.type().canHold(column.column()));
        }
        return table.find(nameWithType(column, owner.mode()))
                .or(() -> table.find(nameOf(column, owner.mode()))
                        .filter(own -> !own.partitions() && own.type().holdsAllOf(column.type())));
    }

    /** Returns a column's name in a log that HiveSync makes. Hive cannot write Parquet whose names have certain characters. */
    static String nameOf(HiveColumn column, Target.Mode mode) {
        String name = column.name();
        String spelled =
                mode == Target.Mode.PARQUET_LOG ? NOT_IN_PARQUET.matcher(name).replaceAll("_") : name;
        return spelled.equals(name) ? name : spelled + "_" + Digests.hex(name, NAME_DIGITS);
    }

    /** Returns the name that a column gets if its usual name belongs to a column of a type that cannot hold it. */
    static String nameWithType(HiveColumn column, Target.Mode mode) {
        return nameOf(column, mode) + "__"
                + column.type().name().replace(")", "").replaceAll("\\W", "_");
    }
}

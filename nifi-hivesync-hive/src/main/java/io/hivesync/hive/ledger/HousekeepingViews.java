package io.hivesync.hive.ledger;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.model.RowCounts;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.StoreException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The views that show the {@link StatusEntry}s of every flow that uses a housekeeping database. */
final class HousekeepingViews {
    // Every other way to read the present time depends on a time zone in some release of Hive, so this uses
    // unix_timestamp().
    private static final String TABLES = """
            SELECT flow,
              get_json_object(shown, '$.values.source') `source`,
              get_json_object(shown, '$.values.source_database') source_database,
              get_json_object(shown, '$.values.source_table') source_table,
              get_json_object(shown, '$.values.hive_table') hive_table,
              get_json_object(shown, '$.values.kind') kind,
              get_json_object(shown, '$.values.state') state,
              CAST(get_json_object(shown, '$.values.rows_copied') AS BIGINT) rows_copied,
              CAST(get_json_object(shown, '$.values.rows_estimated') AS BIGINT) rows_estimated,
              CAST(get_json_object(fresh, '$.values.time') AS TIMESTAMP) current_as_of_utc,
              unix_timestamp() - CAST(get_json_object(fresh, '$.values.second') AS BIGINT) age_seconds,
              get_json_object(shown, '$.values.reason') reason<totals>
            FROM (
              SELECT flow, fresh, IF(get_json_object(stopped, '$.values.state') = 'failed', stopped, applied) shown
              FROM (
                SELECT flow,
                  MAX(IF(kind = 'STATE', fact, '')) applied,
                  MAX(IF(kind = 'STOP', fact, '')) stopped,
                  MAX(IF(kind = 'FRESH', fact, '')) fresh
                FROM <facts> f WHERE kind <> 'MADE' GROUP BY flow, subject) newest) chosen
            WHERE get_json_object(shown, '$.values.state') <> 'gone'""";

    private static final String OBJECTS = """
            SELECT flow,
              get_json_object(made, '$.values.kind') kind,
              get_json_object(made, '$.values.name') name,
              get_json_object(made, '$.values.removal') removal,
              get_json_object(made, '$.life') table_id
            FROM (SELECT flow, MAX(fact) made FROM <facts> f WHERE kind = 'MADE' GROUP BY flow, subject) newest""";

    private HousekeepingViews() {}

    private static String totals() {
        return Stream.of(RowCounts.Kind.values())
                .map(StatusEntries::columnOf)
                .map(column -> ", CAST(get_json_object(shown, '$.values." + column + "') AS BIGINT) " + column)
                .collect(joining());
    }

    static void createIfAbsent(HiveSession hive, HiveName progress) throws StoreException {
        String entries = "(SELECT flow, fact, get_json_object(fact, '$.kind') kind,"
                + " get_json_object(fact, '$.subject') subject FROM " + progress.quoted() + " WHERE fact <> '')";
        Set<String> existing = hive.ddl().tablesIn(progress.database());
        for (Map.Entry<String, String> view :
                Map.of("tables", TABLES, "objects", OBJECTS).entrySet()) {
            if (!existing.contains(view.getKey())) {
                hive.execute("CREATE VIEW IF NOT EXISTS " + new HiveName(progress.database(), view.getKey()).quoted()
                        + " AS " + view.getValue().replace("<facts>", entries).replace("<totals>", totals()));
            }
        }
    }
}

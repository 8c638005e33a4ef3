package io.hivesync.sandbox.bench;

import static java.util.stream.Collectors.joining;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Compares tables by their count and the sum of a CRC-32 of each whole row, which each server works out itself. */
final class EqualityCheck {
    // Hive prints a time without the zeros at its end, and a decimal with or without them by version.
    private static final String OF_SOURCE = "SELECT COUNT(*), SUM(CRC32(CONCAT_WS('|', id, name, n,"
            + " CAST(price * 100 AS SIGNED), TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM at)), body))) FROM ";
    private static final String OF_HIVE_ROW = "CRC32(CONCAT_WS('|', CAST(id AS STRING), name,"
            + " CAST(n AS STRING), CAST(CAST(price * 100 AS BIGINT) AS STRING), CAST(`at` AS STRING), body))";
    private static final String NO_CACHE = "SET hive.query.results.cache.enabled=false";

    private EqualityCheck() {}

    static void requireMirrored(Stack stack, Items table) throws IOException, SQLException {
        requireEqual(stack, table, table.fullName());
    }

    static void requireEqual(Stack stack, Items table, String hiveTable) throws IOException, SQLException {
        Terminal.say("  Checking " + hiveTable);
        String source = stack.mysql()
                .run(OF_SOURCE + table.fullName(), "--skip-column-names")
                .strip();
        requireSame(
                hiveTable,
                query(stack, "SELECT COUNT(*), SUM(" + OF_HIVE_ROW + ") FROM " + hiveTable)
                        .get(0),
                source);
    }

    /** Checks many small tables. Their rows' CRCs are added up here, since a sum in Hive would start a job for each table. */
    static void requireEachMirrored(Stack stack, List<Items> tables) throws IOException, SQLException {
        Terminal.say("  Checking each table");
        String script =
                tables.stream().map(table -> OF_SOURCE + table.fullName() + ";").collect(joining("\n"));
        Iterator<String> ofSource =
                stack.mysql().run(script, "--skip-column-names").lines().iterator();
        try (Connection connection = stack.hive().connect();
                Statement hive = connection.createStatement()) {
            hive.execute(NO_CACHE);
            for (Items table : tables) {
                LongSummaryStatistics crcs = new LongSummaryStatistics();
                try (ResultSet rows = hive.executeQuery("SELECT " + OF_HIVE_ROW + " FROM " + table.fullName())) {
                    while (rows.next()) {
                        crcs.accept(rows.getLong(1));
                    }
                }
                requireSame(table.fullName(), crcs.getCount() + "\t" + crcs.getSum(), ofSource.next());
            }
        }
    }

    private static void requireSame(String hiveTable, String hive, String source) throws StackException {
        if (!hive.equals(source)) {
            throw new StackException("Hive's " + hiveTable + " differs from the source. Its count and checksum are "
                    + hive + ", and the source's are " + source + ".");
        }
    }

    /** Hive's cache can answer with the rows of a dropped table of the same name, from an earlier run. */
    static List<String> query(Stack stack, String sql) throws IOException, SQLException {
        return stack.hive().run(NO_CACHE + ";\n" + sql);
    }
}

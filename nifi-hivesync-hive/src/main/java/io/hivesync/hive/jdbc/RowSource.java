package io.hivesync.hive.jdbc;

import com.google.common.collect.Iterables;
import io.hivesync.model.HiveName;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A subquery that gives packed rows to one statement.
 *
 * @param before the statements that must run first, on the same connection
 * @param after the statements that clean up on that connection
 */
public record RowSource(String subquery, Iterable<String> before, List<String> after, Map<String, String> settings) {
    static RowSource of(String subquery) {
        return new RowSource(subquery, List.of(), List.of(), Map.of());
    }

    /**
     * Carries a row that is too long for any statement. It goes piece by piece into a temporary table, which Hive drops if the
     * connection is lost.
     *
     * @param unpacking takes a query whose one column {@code r} is the row, and gives the subquery
     */
    static RowSource inPieces(CharSequence row, int pieceLength, String database, UnaryOperator<String> unpacking) {
        String table =
                new HiveName(database, "pieces_" + UUID.randomUUID().toString().replace("-", "")).quoted();
        int count = (row.length() - 1) / pieceLength + 1;
        Iterable<String> inserts = () -> IntStream.range(0, count)
                .mapToObj(n -> "INSERT INTO " + table + " SELECT " + n + ", '"
                        + row.subSequence(n * pieceLength, Math.min(row.length(), (n + 1) * pieceLength)) + "'")
                .iterator();
        String pieces = HiveQl.list(count, n -> "MAX(IF(n = " + n + ", piece, NULL))");
        String create = "CREATE TEMPORARY TABLE " + table + " (n INT, piece STRING) STORED AS TEXTFILE";
        return new RowSource(
                unpacking.apply("SELECT CONCAT(" + pieces + ") r FROM " + table),
                Iterables.concat(List.of(create), inserts),
                List.of("DROP TABLE IF EXISTS " + table),
                // Hive takes the row for a small one, and would copy it into the memory of every task.
                Map.of("hive.auto.convert.join", "false"));
    }
}

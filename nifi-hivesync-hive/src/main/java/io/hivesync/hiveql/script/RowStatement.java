package io.hivesync.hiveql.script;

import java.util.List;
import java.util.Map;

/**
 * A statement that pairs columns with values: INSERT with VALUES, the SET list of an UPDATE, or a DELETE whose
 * condition is equalities joined by AND.
 *
 * @param table the name's parts as written, so without a database where it has none
 * @param partition the values that a PARTITION clause gives
 * @param columns empty where an INSERT names none
 */
public record RowStatement(
        Verb verb, List<String> table, Map<String, Operand> partition, List<String> columns, List<List<Operand>> rows) {
    public enum Verb {
        INSERT,
        UPDATE,
        DELETE
    }
}

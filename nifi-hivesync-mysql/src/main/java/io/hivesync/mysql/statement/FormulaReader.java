package io.hivesync.mysql.statement;

import io.hivesync.model.Names;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.value.Formula;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Reads the expression of a generated column for what it depends on. */
final class FormulaReader {
    // These are the words before a parenthesis whose result no setting of the session changes.
    private static final Set<String> STEADY = Set.of(Tokens.words("""
            abs and between case ceil ceiling char_length character_length coalesce concat concat_ws crc32 date day
            dayofmonth else floor greatest hex hour if ifnull in isnull json_extract json_length json_unquote
            json_value lcase least left length lower ltrim md5 minute month not nullif octet_length or quarter
            replace reverse right round rtrim second sha sha1 sha2 sign substr substring substring_index then trim
            ucase unhex upper when year cast
            """));
    private static final Set<String> ZONED = Set.of(Tokens.words("""
            curdate current_date current_time current_timestamp curtime from_unixtime localtime localtimestamp now
            sysdate unix_timestamp
            """));

    private FormulaReader() {}

    /** Reads from the opening parenthesis to the closing one. The formula is that of a virtual column. */
    static Formula read(Tokens tokens) {
        Set<String> names = new TreeSet<>();
        boolean steady = true;
        boolean zoned = false;
        int outer = tokens.depth();
        do {
            boolean string = tokens.isString();
            boolean quoted = tokens.isQuoted();
            String token = Names.fold(tokens.take());
            if (string) {
                steady &= CharsetNames.isAscii(token);
            } else if (quoted || token.matches("[\\w$\\P{ASCII}]+")) {
                boolean call = tokens.at("(");
                steady &= !call || STEADY.contains(token);
                zoned |= !quoted && ZONED.contains(token);
                if (!call) {
                    names.add(token);
                }
            } else {
                // The digits of a quotient follow div_precision_increment.
                steady &= !token.equals("/");
            }
        } while (tokens.depth() > outer && !tokens.atEnd());
        Formula.Calls calls = zoned ? Formula.Calls.ZONED : steady ? Formula.Calls.STEADY : Formula.Calls.UNKNOWN;
        return new Formula(List.copyOf(names), false, calls);
    }
}

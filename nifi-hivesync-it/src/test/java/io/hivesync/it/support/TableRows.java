package io.hivesync.it.support;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** A table's column names and its sorted rows, each value as text that is equal only for equal values. */
public record TableRows(List<String> columns, List<List<String>> rows) {
    public TableRows {
        rows = rows.stream().sorted(Comparator.comparing(List::toString)).toList();
    }

    static String number(String printed) {
        return new BigDecimal(printed).stripTrailingZeros().toPlainString();
    }

    static String moment(String printed) {
        return printed.contains(".") ? printed.replaceAll("\\.?0*$", "") : printed;
    }

    static String text(String value) {
        return "'" + value + "'";
    }
}

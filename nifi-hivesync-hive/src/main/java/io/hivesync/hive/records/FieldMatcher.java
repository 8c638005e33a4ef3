package io.hivesync.hive.records;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Matches a record's fields to the columns of a table, or to the members of a struct, by name. */
final class FieldMatcher {
    // Spreadsheets and editors leave these characters around a header.
    private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));
    // If a file lacks its header, its first values are taken for names. A message shows only text that looks like a
    // name.
    private static final Pattern LIKE_A_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\d_ .-]{0,63}");

    private final String prefix;
    private final List<String> names;
    private final List<CellConverter> converters = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();

    FieldMatcher(String prefix, List<String> names, List<TypeDescription> types) {
        this.prefix = prefix;
        this.names = names;
        for (String name : names) {
            places.put(name.toLowerCase(Locale.ROOT), converters.size());
            converters.add(CellConverter.of(prefix + name, types.get(converters.size())));
        }
    }

    CellConverter converter(int place) {
        return converters.get(place);
    }

    /** Converts the fields to cells, and sets in {@code given} each position that the record names, even with a null. */
    List<@Nullable Object> cells(Map<?, ?> fields, Records records, BitSet given) throws BadRecords {
        List<@Nullable Object> cells = new ArrayList<>(Collections.nCopies(names.size(), null));
        String unknown = null;
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            String name = PADDING.trimFrom(String.valueOf(field.getKey()));
            Integer place = places.get(name.toLowerCase(Locale.ROOT));
            Object value = field.getValue();
            if (place == null) {
                unknown = value == null || value.equals("") ? unknown : name;
                continue;
            }
            given.set(place);
            if (value != null) {
                if (cells.get(place) != null) {
                    throw records.refusal(
                            prefix + names.get(place),
                            "two fields have this name, but for letter case or spaces. Remove or rename one.");
                }
                cells.set(place, converters.get(place).cell(value, records));
            }
        }
        if (given.isEmpty() && (unknown != null || (prefix.isEmpty() && !fields.isEmpty()))) {
            throw new BadRecords("Record " + records.number() + " has none of the fields " + prefix + names
                    + ". Check the table's name, and the Record Reader's separator, header line and character set.");
        }
        if (unknown != null) {
            throw records.refusal(
                    prefix + (LIKE_A_NAME.matcher(unknown).matches() ? unknown : "(oddly named)"),
                    "the table has no such column. Add it with ALTER TABLE, or remove the field from the records.");
        }
        return cells;
    }
}

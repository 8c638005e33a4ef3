package io.hivesync.hive.types;

import io.hivesync.model.HiveName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Parses the rows of DESCRIBE FORMATTED, because JDBC's own metadata shows neither partitions nor storage. */
public final class DescribeParser {
    private static final String PARTITIONS = "# Partition Information";
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u\\p{XDigit}{4}|.)");

    private DescribeParser() {}

    public static UserTable read(String table, List<List<String>> rows) {
        Map<String, TableColumn> columns = new LinkedHashMap<>();
        Map<String, String> facts = new HashMap<>();
        Map<String, String> settings = new HashMap<>();
        String section = "";
        boolean hasDefaults = false;
        for (List<String> row : rows) {
            String label = row.get(0).strip();
            String text = row.get(1).strip();
            if (label.startsWith("# ") && text.isEmpty()) {
                section = label;
                hasDefaults |= label.equals("# Default Constraints");
            } else if (section.isEmpty() || section.equals(PARTITIONS)) {
                if (!text.isEmpty() && !label.equals("# col_name")) {
                    String name = unescape(label);
                    columns.putIfAbsent(name, new TableColumn(name, HiveType.of(text), !section.isEmpty()));
                }
            } else if (!label.isEmpty()) {
                facts.putIfAbsent(label, text);
            } else if (!text.isEmpty()) {
                // The table's properties come first, and override the SerDe's.
                settings.putIfAbsent(text, unescape(row.get(2).strip()));
            }
        }
        Set<String> buckets = Pattern.compile("[^\\[\\],]+")
                .matcher(facts.getOrDefault("Bucket Columns:", ""))
                .results()
                .map(name -> name.group().strip())
                .collect(Collectors.toSet());
        return new UserTable(
                new HiveName(facts.getOrDefault("Database:", ""), table),
                List.copyOf(columns.values()),
                buckets,
                "0".equals(facts.get("Num Buckets:")),
                "true".equalsIgnoreCase(settings.get("transactional"))
                        && !"insert_only".equalsIgnoreCase(settings.get("transactional_properties")),
                hasDefaults,
                facts.getOrDefault("CreateTime:", ""),
                facts.getOrDefault("Location:", ""),
                new FileFormat(
                        facts.getOrDefault("SerDe Library:", ""), facts.getOrDefault("InputFormat:", ""), settings));
    }

    private static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(character(escape)));
    }

    private static String character(MatchResult escape) {
        String code = escape.group(1);
        return code.length() > 1
                ? Character.toString(Integer.parseInt(code.substring(1), 16))
                : "btnfr".contains(code) ? escape.group().translateEscapes() : code;
    }
}

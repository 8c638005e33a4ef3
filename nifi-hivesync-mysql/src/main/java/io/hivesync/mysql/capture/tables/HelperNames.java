package io.hivesync.mysql.capture.tables;

import io.hivesync.model.TableName;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognizes the names of the helper tables that gh-ost and pt-online-schema-change create. */
public final class HelperNames {
    private static final Pattern HELPER =
            Pattern.compile("(_++)(.+?)_(?:gho|ghc|(?:\\d{14}_)?del|new|old)", Pattern.DOTALL);

    private HelperNames() {}

    /** Leaves out the tables that are helpers of another in the list. */
    public static List<TableName> withoutHelpers(List<TableName> names) {
        Set<TableName> all = Set.copyOf(names);
        return names.stream()
                .filter(name -> subjectsOf(name).noneMatch(all::contains))
                .toList();
    }

    /**
     * Returns the tables that a helper of this name could be working on. If a name is taken, the tools put another
     * underscore in front.
     */
    static Stream<TableName> subjectsOf(TableName name) {
        Matcher helper = HELPER.matcher(name.table());
        return helper.matches()
                ? IntStream.range(0, helper.group(1).length())
                        .mapToObj(own -> new TableName(name.database(), "_".repeat(own) + helper.group(2)))
                : Stream.of();
    }
}

package io.hivesync.store;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that the views of {@link HousekeepingViews} show. Of the facts of one kind and subject, that of the highest rank holds,
 * so writers only append.
 *
 * @param rank of one length for each kind. It comes first, so that Hive can compare facts by their text.
 * @param life the key of the life that it tells of; empty if there is none
 */
@JsonPropertyOrder("rank")
public record StatusEntry(String rank, Kind kind, String subject, String life, Map<String, String> values) {
    public enum Kind {
        /** What the sink last did with a source table. */
        STATE,
        /** Up to when a whole copy of it was current. */
        FRESH,
        /** Whether capture has stopped it. */
        STOP,
        /** Something in Hive that a life has made. */
        MADE
    }

    /** Those that no other outranks. */
    public static List<StatusEntry> holding(Stream<StatusEntry> facts) {
        return List.copyOf(facts.collect(Collectors.toMap(
                        fact -> fact.kind + fact.subject,
                        fact -> fact,
                        BinaryOperator.maxBy(Comparator.comparing(StatusEntry::rank))))
                .values());
    }

    public String value(String name) {
        return values.getOrDefault(name, "");
    }
}

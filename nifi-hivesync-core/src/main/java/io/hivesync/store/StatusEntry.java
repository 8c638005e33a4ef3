package io.hivesync.store;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that the views {@code hivesync.tables} and {@code hivesync.objects} show. Of the entries of one kind and subject,
 * the one with the highest rank counts, so writers only append.
 *
 * @param rank has one length for each kind. It is stored first, so that Hive can compare entries by their text.
 * @param generation the key of the generation that it is about; empty if there is none
 */
@JsonPropertyOrder({"rank", "kind", "subject", "life", "values"})
public record StatusEntry(
        String rank,
        Kind kind,
        String subject,
        @JsonProperty("life") String generation,
        Map<String, String> values) {
    public enum Kind {
        /** Says what the sink last did with a source table. */
        STATE,
        /** Says up to when a complete copy of a source table was current. */
        FRESH,
        /** Says whether capture has stopped a source table. */
        STOP,
        /** Names an object that the flow has created. */
        MADE,
        /** Says which excluded columns have been cleared from a Hive table. */
        CLEARED
    }

    /** Returns the entries that no other outranks. */
    public static List<StatusEntry> newest(Stream<StatusEntry> entries) {
        return List.copyOf(entries.collect(Collectors.toMap(
                        entry -> entry.kind + entry.subject,
                        entry -> entry,
                        BinaryOperator.maxBy(Comparator.comparing(StatusEntry::rank))))
                .values());
    }

    public String value(String name) {
        return values.getOrDefault(name, "");
    }
}

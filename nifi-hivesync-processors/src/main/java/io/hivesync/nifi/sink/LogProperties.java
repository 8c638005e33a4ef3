package io.hivesync.nifi.sink;

import io.hivesync.model.Operation;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.sink.Sink.LogSettings;
import io.hivesync.store.LogScope;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.processor.ProcessContext;

/** The properties of PutHiveChanges that concern change logs. */
public final class LogProperties {
    public static final PropertyDescriptor OPERATIONS = Descriptors.withDefault(
                    "Logged Operations", "insert, update, delete")
            .description(
                    "A comma list of those of insert, update and delete that this processor writes to change logs. It misses no others, so"
                            + " RouteChangeEvents may send them elsewhere or nowhere. Only a log of all three gets a view of the present rows.")
            .addValidator(Descriptors.parsedBy(LogProperties::operations))
            .build();
    public static final PropertyDescriptor SUFFIX = Descriptors.withDefault("Log Table Suffix", LogScope.USUAL.suffix())
            .description(
                    "What follows a table's name in that of its change log. Give a second processor another, such as _deletes.")
            .addValidator(Descriptors.parsedBy(suffix -> {
                if (!suffix.strip().matches("\\w{1,32}")) {
                    throw new IllegalArgumentException("it must have up to 32 letters, digits and _, as in _deletes");
                }
            }))
            .build();
    public static final PropertyDescriptor DELAY = Descriptors.period(
                    "Partition Commit Delay", "1 min", Duration.ZERO, Duration.ofDays(7))
            .description(
                    "How far the source's commit time must be past the end of a change log's partition before that is announced.")
            .build();

    public static final PropertyDescriptor ZONE = Descriptors.zone("Partition Zone")
            .description(
                    "The zone of dt and hr in a new change log in Hive, such as Asia/Shanghai. A log keeps the zone that it began with, and _hs_time is in UTC.")
            .build();

    private LogProperties() {}

    public static LogSettings read(ProcessContext context) {
        return new LogSettings(
                new LogScope(
                        operations(Descriptors.text(context, OPERATIONS)),
                        Descriptors.text(context, SUFFIX).strip().toLowerCase(Locale.ROOT),
                        Descriptors.zone(context, ZONE)),
                Descriptors.duration(context, DELAY),
                new StoredPartitions(context.getStateManager()));
    }

    private static Set<Operation> operations(String typed) {
        return Stream.of(typed.strip().toLowerCase(Locale.ROOT).split("[,;\\s]+"))
                .map(Operation::ofLabel)
                .collect(Collectors.toSet());
    }
}

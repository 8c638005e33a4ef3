package io.hivesync.hive.log;

import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The partition columns that commit time fills, in UTC. */
enum CommitTimeColumn {
    DT("uuuu-MM-dd", Duration.ofDays(1)),
    HR("HH", Duration.ofHours(1));

    private final String pattern;
    private final long millis;

    CommitTimeColumn(String pattern, Duration period) {
        this.pattern = pattern;
        this.millis = period.toMillis();
    }

    String hiveName() {
        return name().toLowerCase(Locale.ROOT);
    }

    Duration period() {
        return Duration.ofMillis(millis);
    }

    String textOf(Instant time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time.atOffset(ZoneOffset.UTC));
    }

    /** As the table's column of this name holds it. */
    String valueIn(UserTable table, Instant time) throws StoreException {
        return table.fit(table.column(hiveName()), new Value(Value.Kind.TEXT, textOf(time)))
                .text();
    }
}

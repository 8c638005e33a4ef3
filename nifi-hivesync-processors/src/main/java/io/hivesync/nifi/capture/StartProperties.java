package io.hivesync.nifi.capture;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.StartPoint;
import io.hivesync.mysql.capture.state.OnLostPosition;
import io.hivesync.nifi.common.Descriptors;
import java.util.List;
import java.util.OptionalLong;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties that say where capture begins when it has no state, or has lost its position. */
public final class StartProperties {
    private static final int TOP_OF_FILE = 4;
    private static final String STOP = "Stop";
    private static final String COPY_AGAIN = "Copy again";

    static final PropertyDescriptor ALL_RECORDS = Descriptors.property("Retrieve All Records")
            .description(
                    "Leave it unset to copy the existing rows first. Else nothing is copied: true starts at the oldest"
                            + " binlog and false at its current end. An initial position comes before either, and state before all.")
            .allowableValues("true", "false")
            .build();
    public static final PropertyDescriptor FILE = Descriptors.anyText("Initial Binlog Filename")
            .description("The binlog file to start in, with no copy.")
            .build();
    static final PropertyDescriptor OFFSET = Descriptors.property("Initial Binlog Position")
            .description("The offset in that file. One inside a transaction starts at that transaction's beginning.")
            .addValidator(StandardValidators.createLongValidator(0, Long.MAX_VALUE, true))
            .build();
    static final PropertyDescriptor GTIDS = Descriptors.anyText("Initial Binlog GTID")
            .description(
                    "The GTID set to start after, with no copy. On MySQL its newest transaction is read again, because"
                            + " CaptureChangeMySQL stores a GTID before it has delivered all of it.")
            .build();

    static final PropertyDescriptor ON_LOST = Descriptors.choice("On Lost Position", STOP, COPY_AGAIN)
            .description(
                    "What to do when the binlog was purged or reset, or the server is another or lacks what was delivered."
                            + " Stop waits, with an error that names the cause. Copy again goes on from the present, with a new copy of every table.")
            .build();
    static final List<PropertyDescriptor> ALL = List.of(ON_LOST, ALL_RECORDS, FILE, OFFSET, GTIDS);

    private StartProperties() {}

    static OnLostPosition onLostPosition(PropertyContext context) {
        return Descriptors.text(context, ON_LOST).equals(COPY_AGAIN) ? OnLostPosition.COPY_AGAIN : OnLostPosition.STOP;
    }

    public static StartPoint read(PropertyContext context) {
        String file = Descriptors.text(context, FILE).strip();
        String gtids = Descriptors.text(context, GTIDS).strip();
        OptionalLong offset = Descriptors.number(context, OFFSET);
        if (file.isEmpty() ? offset.isPresent() : !gtids.isEmpty()) {
            throw new IllegalArgumentException(
                    "give either Initial Binlog Filename, with or without a position, or Initial Binlog GTID.");
        }
        if (!file.isEmpty()) {
            return new StartPoint.At(new FilePosition(file, Math.max(offset.orElse(0), TOP_OF_FILE)));
        }
        if (!gtids.isEmpty()) {
            return new StartPoint.After(gtids);
        }
        return switch (Descriptors.text(context, ALL_RECORDS)) {
            case "true" -> StartPoint.Edge.OLDEST;
            case "false" -> StartPoint.Edge.END;
            default -> StartPoint.Edge.COPY;
        };
    }
}

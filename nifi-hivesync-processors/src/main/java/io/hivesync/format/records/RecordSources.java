package io.hivesync.format.records;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Throwables;
import io.hivesync.hive.records.BadRecords;
import io.hivesync.hive.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.jspecify.annotations.Nullable;

/** Opens FlowFile content as records. With no Record Reader, it must be Avro with the schema inside. */
public record RecordSources(@Nullable RecordReaderFactory readers, ComponentLog log) {
    private static final int HEAD_BYTES = 64 << 10;
    // NiFi's AvroReader cuts these to milliseconds, or gives them as bare numbers.
    private static final Pattern FINE_TIME = Pattern.compile("\"(time(stamp)?-(micros|nanos)|local-timestamp-\\w+)\"");

    public Records.Source of(Map<String, String> attributes, long size, Supplier<InputStream> content) {
        return () -> {
            InputStream in = null;
            try {
                String head;
                try (InputStream start = content.get()) {
                    head = new String(start.readNBytes(HEAD_BYTES), ISO_8859_1);
                }
                boolean avro = head.startsWith("Obj\1");
                if (readers == null && !avro) {
                    throw new BadRecords("The content is not Avro with the schema inside. Set a Record Reader.");
                }
                in = content.get();
                if (readers == null || (avro && FINE_TIME.matcher(head).find())) {
                    return new AvroRecords(in);
                }
                ParsedValueCheck textCheck = avro || head.startsWith("PAR1") ? null : new ParsedValueCheck(content);
                return new ReaderRecords(readers.createRecordReader(attributes, in, size, log), in, textCheck);
            } catch (IOException | MalformedRecordException | SchemaNotFoundException | RuntimeException e) {
                IOUtils.closeQuietly(in);
                throw unreadable("The content", e);
            }
        };
    }

    // Only the class of the failure is named, because a reader's own message may quote a value.
    static BadRecords unreadable(String what, Exception fault) {
        return new BadRecords(what + " cannot be read: "
                + Throwables.getRootCause(fault).getClass().getSimpleName()
                + ". Check that it is well formed, and that the Record Reader's format and schema match it.");
    }
}

package io.hivesync.nifi.hiveql;

import io.hivesync.format.stock.StockEvents;
import io.hivesync.hiveql.run.ResumePoint;
import io.hivesync.hiveql.run.ScriptJob;
import io.hivesync.hiveql.script.Script;
import io.hivesync.hiveql.write.ChangeOrder;
import io.hivesync.model.Sequence;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;

/** Makes jobs of the FlowFiles of PutHiveQL. */
public final class ScriptReader {
    public static final PropertyDescriptor CHARSET = Descriptors.withDefault("Character Set", "UTF-8")
            .description("The character set of the scripts.")
            .addValidator(StandardValidators.CHARACTER_SET_VALIDATOR)
            .build();
    public static final PropertyDescriptor DELIMITER = Descriptors.withDefault("Statement Delimiter", ";")
            .description("What ends a statement. Within a string, a quoted name or a comment it is plain text.")
            .addValidator(StandardValidators.NON_EMPTY_VALIDATOR)
            .build();
    public static final PropertyDescriptor QUERY_TIMEOUT = Descriptors.withDefault("Query timeout", "0")
            .description(
                    "The seconds that a statement may take before it is cancelled and goes to retry. 0 is no limit.")
            .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
            .addValidator(StandardValidators.NON_NEGATIVE_INTEGER_VALIDATOR)
            .build();
    public static final PropertyDescriptor KEY_COLUMNS = Descriptors.anyText("Key Columns")
            .description("The columns that identify a row, with commas between them. If set, an INSERT of values"
                    + " updates the row that has its key. The table must be full ACID.")
            .expressionLanguageSupported(ExpressionLanguageScope.FLOWFILE_ATTRIBUTES)
            .build();

    private final ProcessSession session;
    private final Charset charset;
    private final String delimiter;
    private final PropertyValue keyColumns;
    private final PropertyValue timeout;

    public ScriptReader(ProcessContext context, ProcessSession session) {
        this.session = session;
        this.charset = Charset.forName(Descriptors.text(context, CHARSET));
        String typed = Descriptors.text(context, DELIMITER);
        this.delimiter = typed.isBlank() ? typed : typed.strip();
        this.keyColumns = context.getProperty(KEY_COLUMNS);
        this.timeout = context.getProperty(QUERY_TIMEOUT);
    }

    public List<ScriptJob> read(List<FlowFile> flowFiles) throws IOException {
        List<ScriptJob> jobs = new ArrayList<>();
        for (FlowFile flowFile : flowFiles) {
            try {
                jobs.add(read(flowFile));
            } catch (StoreException e) {
                jobs.add(ScriptJob.unreadable(String.valueOf(e.getMessage())));
            }
        }
        return jobs;
    }

    private ScriptJob read(FlowFile flowFile) throws IOException, StoreException {
        if (flowFile.getSize() > RetryLine.ROUND_BYTES) {
            throw StoreException.permanent("The script has " + flowFile.getSize() + " bytes, and at most "
                    + RetryLine.ROUND_BYTES + " are read. Split it into several FlowFiles.");
        }
        byte[] content;
        try (InputStream stream = session.read(flowFile)) {
            content = stream.readNBytes((int) flowFile.getSize());
        }
        Set<String> key = Arrays.stream(evaluate(keyColumns, flowFile).split(","))
                .map(name -> name.strip().replaceAll("^`|`$", "").toLowerCase(Locale.ROOT))
                .filter(name -> !name.isEmpty())
                .collect(Collectors.toSet());
        return new ScriptJob(
                Script.split(Script.decode(content, charset), delimiter, flowFile.getAttributes()),
                key,
                key.isEmpty() ? null : order(flowFile),
                timeout(flowFile),
                ResumePoint.parse(Objects.toString(flowFile.getAttribute(RetryLine.PROGRESS), "")));
    }

    private static @Nullable ChangeOrder order(FlowFile flowFile) throws StoreException {
        Sequence own = sequence(flowFile, StockEvents.SEQUENCE);
        Sequence oldKey = sequence(flowFile, StockEvents.OLD_KEY_SEQUENCE);
        return own == null ? null : new ChangeOrder(own, oldKey == null ? own : oldKey);
    }

    private static @Nullable Sequence sequence(FlowFile flowFile, String attribute) throws StoreException {
        String text = flowFile.getAttribute(attribute);
        if (text == null) {
            return null;
        }
        try {
            Sequence sequence = Sequence.parse(text.strip());
            if (sequence.isAfter(Sequence.NONE)) {
                return sequence;
            }
        } catch (IllegalArgumentException e) {
            // Refused below.
        }
        throw StoreException.permanent(
                "The attribute " + attribute + " is not one that CaptureMySQLChanges wrote. Leave"
                        + " it as it was, or remove it to apply changes in the order in which they come.");
    }

    private Duration timeout(FlowFile flowFile) throws StoreException {
        try {
            return Duration.ofSeconds(
                    Math.max(0, Integer.parseInt(evaluate(timeout, flowFile).strip())));
        } catch (NumberFormatException e) {
            throw StoreException.permanent("\"Query timeout\" gives no number of seconds for this FlowFile.");
        }
    }

    private static String evaluate(PropertyValue property, FlowFile flowFile) throws StoreException {
        try {
            return Objects.toString(
                    property.evaluateAttributeExpressions(flowFile).getValue(), "");
        } catch (ProcessException e) {
            throw StoreException.permanent(
                    "An expression in a property fails for this FlowFile: " + Redaction.describe(e));
        }
    }
}

package io.hivesync.nifi;

import io.hivesync.format.BadBatch;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.Relationships;
import io.hivesync.nifi.common.Triggers;
import io.hivesync.nifi.route.Router;
import io.hivesync.nifi.route.Routes;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.SideEffectFree;
import org.apache.nifi.annotation.behavior.SupportsBatching;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnScheduled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.jspecify.annotations.Nullable;

@Tags({"hivesync", "cdc", "route", "split", "mysql"})
@CapabilityDescription(
        "Splits record batches and stock JSON events from CaptureMySQLChanges by their type, or routes them by"
                + " their table. A FlowFile whose changes all go the same way passes without being rewritten.")
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@SideEffectFree
@SupportsBatching
@DynamicProperty(
        name = "The name of a new relationship",
        value = "A regular expression for a whole table name, or for database.table",
        description = "All changes of the tables that match go there, in place of the relationships by type.")
@WritesAttribute(attribute = Relationships.ERROR_ATTRIBUTE, description = "On failure, the cause and the remedy.")
@SeeAlso({CaptureMySQLChanges.class, PutHiveChanges.class})
public class RouteChangeEvents extends AbstractProcessor {
    static final PropertyDescriptor RECORD_READER = Descriptors.service("Record Reader", RecordReaderFactory.class)
            .description(
                    "Reads batches that must be split. Needed only where they are not Avro with the schema inside.")
            .build();
    static final PropertyDescriptor RECORD_WRITER = Descriptors.service("Record Writer", RecordSetWriterFactory.class)
            .description("Writes the parts. Set it with Record Reader, to the writer that capture has.")
            .build();

    private final Set<Relationship> relationships = ConcurrentHashMap.newKeySet();
    private volatile Routes routes = new Routes(Map.of());

    public RouteChangeEvents() {
        relationships.addAll(Routes.FIXED);
    }

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(RECORD_READER, RECORD_WRITER);
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return Descriptors.property(name)
                .description("The tables whose changes go to the relationship " + name + ".")
                .dynamic(true)
                .addValidator(Descriptors.parsedBy(pattern -> {
                    if (Routes.FIXED.contains(tableRoute(name))) {
                        throw new IllegalArgumentException(
                                "a relationship of that name exists already. Choose another name.");
                    }
                    Descriptors.pattern(pattern);
                }))
                .build();
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Descriptors.validate(RECORD_WRITER, () -> {
            if (context.getProperty(RECORD_READER).isSet()
                    != context.getProperty(RECORD_WRITER).isSet()) {
                throw new IllegalArgumentException(
                        "parts must have the format of whole batches. Set both Record Reader and Record Writer, or neither.");
            }
        });
    }

    @Override
    public void onPropertyModified(PropertyDescriptor property, @Nullable String oldValue, @Nullable String newValue) {
        Relationship route = tableRoute(property.getName());
        if (property.isDynamic() && !Routes.FIXED.contains(route)) {
            if (newValue == null) {
                relationships.remove(route);
            } else {
                relationships.add(route);
            }
        }
    }

    private static Relationship tableRoute(String name) {
        return Relationships.of(name, "Changes of the tables that the property of this name matches.");
    }

    @Override
    public Set<Relationship> getRelationships() {
        return new TreeSet<>(relationships);
    }

    @OnScheduled
    public void start(ProcessContext context) {
        Map<Relationship, Pattern> byTable = new HashMap<>();
        for (PropertyDescriptor property : context.getProperties().keySet()) {
            if (property.isDynamic()) {
                byTable.put(tableRoute(property.getName()), Descriptors.pattern(Descriptors.text(context, property)));
            }
        }
        routes = new Routes(byTable);
    }

    @Override
    public void onTrigger(ProcessContext context, ProcessSession session) {
        Triggers.guard(() -> trigger(context, session));
    }

    private void trigger(ProcessContext context, ProcessSession session) {
        FlowFile flowFile = session.get();
        if (flowFile == null) {
            return;
        }
        Router router = new Router(
                session,
                routes,
                Descriptors.batchReader(context, RECORD_READER, getLogger()),
                Descriptors.batchWriter(context, RECORD_WRITER, getLogger()));
        try {
            router.route(flowFile);
        } catch (BadBatch e) {
            getLogger().error(e.getMessage() + " It is routed to failure.");
            session.transfer(
                    session.putAttribute(flowFile, Relationships.ERROR_ATTRIBUTE, e.getMessage()), Routes.FAILURE);
        } catch (IOException e) {
            throw new ProcessException("Cannot read or write a FlowFile's content", e);
        }
    }
}

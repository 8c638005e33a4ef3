package registry;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.registry.flow.AbstractFlowRegistryClient;
import org.apache.nifi.registry.flow.BucketLocation;
import org.apache.nifi.registry.flow.FlowLocation;
import org.apache.nifi.registry.flow.FlowRegistryBucket;
import org.apache.nifi.registry.flow.FlowRegistryClientConfigurationContext;
import org.apache.nifi.registry.flow.FlowRegistryPermissions;
import org.apache.nifi.registry.flow.FlowVersionLocation;
import org.apache.nifi.registry.flow.RegisterAction;
import org.apache.nifi.registry.flow.RegisteredFlow;
import org.apache.nifi.registry.flow.RegisteredFlowSnapshot;
import org.apache.nifi.registry.flow.RegisteredFlowSnapshotMetadata;

/** A registry client for NiFi 2 that holds one flow, whose versions are the files 1.json, 2.json... of a folder. */
public class FolderClient extends AbstractFlowRegistryClient {
    private static final String ONLY = "only";
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final PropertyDescriptor FOLDER = new PropertyDescriptor.Builder()
            .name("Folder")
            .addValidator(Validator.VALID)
            .build();

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(FOLDER);
    }

    @Override
    public boolean isStorageLocationApplicable(FlowRegistryClientConfigurationContext context, String location) {
        return false;
    }

    @Override
    public Set<FlowRegistryBucket> getBuckets(FlowRegistryClientConfigurationContext context, String branch) {
        return Set.of(bucket());
    }

    @Override
    public FlowRegistryBucket getBucket(FlowRegistryClientConfigurationContext context, BucketLocation location) {
        return bucket();
    }

    @Override
    public RegisteredFlow registerFlow(FlowRegistryClientConfigurationContext context, RegisteredFlow flow) {
        return flow(context);
    }

    @Override
    public RegisteredFlow deregisterFlow(FlowRegistryClientConfigurationContext context, FlowLocation location) {
        return flow(context);
    }

    @Override
    public RegisteredFlow getFlow(FlowRegistryClientConfigurationContext context, FlowLocation location) {
        return flow(context);
    }

    @Override
    public Set<RegisteredFlow> getFlows(FlowRegistryClientConfigurationContext context, BucketLocation location) {
        return count(context) == 0 ? Set.of() : Set.of(flow(context));
    }

    @Override
    public RegisteredFlowSnapshot getFlowContents(
            FlowRegistryClientConfigurationContext context, FlowVersionLocation location) throws IOException {
        return read(context, Integer.parseInt(location.getVersion()));
    }

    @Override
    public RegisteredFlowSnapshot registerFlowSnapshot(
            FlowRegistryClientConfigurationContext context, RegisteredFlowSnapshot snapshot, RegisterAction action)
            throws IOException {
        int version = count(context) + 1;
        JSON.writeValue(file(context, version), snapshot);
        return read(context, version);
    }

    @Override
    public Set<RegisteredFlowSnapshotMetadata> getFlowVersions(
            FlowRegistryClientConfigurationContext context, FlowLocation location) {
        return IntStream.rangeClosed(1, count(context))
                .mapToObj(FolderClient::metadata)
                .collect(Collectors.toSet());
    }

    @Override
    public Optional<String> getLatestVersion(FlowRegistryClientConfigurationContext context, FlowLocation location) {
        return Optional.of(count(context)).filter(count -> count > 0).map(String::valueOf);
    }

    private static RegisteredFlowSnapshot read(FlowRegistryClientConfigurationContext context, int version)
            throws IOException {
        RegisteredFlowSnapshot snapshot = JSON.readValue(file(context, version), RegisteredFlowSnapshot.class);
        snapshot.setSnapshotMetadata(metadata(version));
        snapshot.setBucket(bucket());
        snapshot.setFlow(flow(context));
        return snapshot;
    }

    private static FlowRegistryBucket bucket() {
        FlowRegistryPermissions permissions = new FlowRegistryPermissions();
        permissions.setCanRead(true);
        permissions.setCanWrite(true);
        FlowRegistryBucket bucket = new FlowRegistryBucket();
        bucket.setIdentifier(ONLY);
        bucket.setName(ONLY);
        bucket.setPermissions(permissions);
        return bucket;
    }

    private static RegisteredFlow flow(FlowRegistryClientConfigurationContext context) {
        RegisteredFlow flow = new RegisteredFlow();
        flow.setBranch(DEFAULT_BRANCH_NAME);
        flow.setBucketIdentifier(ONLY);
        flow.setBucketName(ONLY);
        flow.setIdentifier(ONLY);
        flow.setName(ONLY);
        flow.setPermissions(bucket().getPermissions());
        flow.setVersionCount(count(context));
        return flow;
    }

    private static RegisteredFlowSnapshotMetadata metadata(int version) {
        RegisteredFlowSnapshotMetadata metadata = new RegisteredFlowSnapshotMetadata();
        metadata.setBranch(DEFAULT_BRANCH_NAME);
        metadata.setBucketIdentifier(ONLY);
        metadata.setFlowIdentifier(ONLY);
        metadata.setVersion(String.valueOf(version));
        return metadata;
    }

    private static int count(FlowRegistryClientConfigurationContext context) {
        int count = 0;
        while (file(context, count + 1).exists()) {
            count++;
        }
        return count;
    }

    private static File file(FlowRegistryClientConfigurationContext context, int version) {
        return new File(context.getProperty(FOLDER).getValue(), version + ".json");
    }
}

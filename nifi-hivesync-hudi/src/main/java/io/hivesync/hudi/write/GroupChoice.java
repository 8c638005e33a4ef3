package io.hivesync.hudi.write;

import static java.util.Objects.requireNonNull;

import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.files.GroupReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the file groups that take new rows, for one step of a commit. */
final class GroupChoice {
    /** A change to one row rewrites its whole group, so groups are far smaller than Hudi's usual ones. */
    static final int MOST_ROWS = 250_000;

    static final long MOST_BYTES = 64L << 20;
    private static final long SMALL_BYTES = 8L << 20;
    private static final int ROWS_WORTH_A_GROUP = 50_000;

    private final WrittenGroups groups;
    private final GroupReader reader;
    private final boolean fillsSmallGroups;
    private final Map<String, List<String>> byPartition;
    private final Set<String> cleared;

    /** @param cleared the ids of the groups whose rows this step deletes, all of them */
    GroupChoice(WrittenGroups groups, GroupReader reader, boolean fillsSmallGroups, Set<String> cleared) {
        this.groups = groups;
        this.reader = reader;
        this.fillsSmallGroups = fillsSmallGroups;
        this.cleared = cleared;
        this.byPartition = groups.all().values().stream()
                .sorted(Comparator.comparingLong(FileGroup::bytes))
                .collect(Collectors.groupingBy(
                        FileGroup::partition,
                        Collectors.mapping(FileGroup::id, Collectors.toCollection(ArrayList::new))));
    }

    /** Returns an empty group, or a small one if the rows are few, or else a new one. It gives each group only once. */
    FileGroup take(String partition, int rows) {
        List<String> ids = byPartition.getOrDefault(partition, new ArrayList<>());
        Optional<FileGroup> chosen = ids.stream()
                .map(id -> requireNonNull(groups.all().get(id)))
                .filter(group -> cleared.contains(group.id())
                        || (group.bytes() < SMALL_BYTES
                                && ((fillsSmallGroups && rows < ROWS_WORTH_A_GROUP)
                                        || reader.partsOf(group).isEmpty())))
                .min(Comparator.comparing(group -> !cleared.contains(group.id())));
        chosen.ifPresent(group -> ids.remove(group.id()));
        return chosen.orElseGet(() -> FileGroup.unwritten(partition));
    }

    /** Lets a group that has just been written take more rows. */
    void offer(FileGroup group) {
        byPartition.computeIfAbsent(group.partition(), any -> new ArrayList<>()).add(0, group.id());
    }
}

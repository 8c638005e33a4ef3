package io.hivesync.hudi.table;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hudi.catalog.HudiEntries;
import io.hivesync.hudi.catalog.Registration;
import io.hivesync.hudi.files.HudiShape;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.hudi.timeline.HudiFolder;
import io.hivesync.hudi.timeline.PendingCommit;
import io.hivesync.hudi.timeline.Timeline;
import io.hivesync.lake.table.LakeCalls;
import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.RowFile;
import io.hivesync.model.HiveName;
import io.hivesync.store.PartitionLimit;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;

/**
 * A handle on one Hudi table. A commit holds the metastore's lock only while it begins and while it ends, since the lock of a writer
 * that is killed stays for minutes. If another commit has ended between the two, it is made again.
 */
final class HudiTable implements LakeTable {
    private static final Set<String> SHOWN =
            Set.of(TableProperties.FLOW, "hivesync.source.database", "hivesync.source.table", "comment");

    /** @param commit the instant of the last commit that the state has */
    private record Seen(HudiState state, String commit) {}

    private final HudiFormat format;
    private final HiveName name;
    private final HoodieTableType type;
    private final HudiEntries entries;
    private final Object turn = new Object();
    private volatile Seen seen;

    private HudiTable(HudiFormat format, HiveName name, Timeline timeline, HudiState state) {
        this.format = format;
        this.name = name;
        this.type = timeline.type();
        this.entries = format.entriesOf(name);
        this.seen = new Seen(state, timeline.lastCommit());
    }

    static HudiTable open(HudiFormat format, HiveName name, HudiFolder folder) throws StoreException, IOException {
        Timeline timeline;
        try {
            timeline = folder.timeline();
        } catch (TableNotFoundException e) {
            format.entriesOf(name).require(folder.location());
            throw StoreException.permanent("The folder " + folder.location() + " of " + name
                    + " holds no Hudi table. Mount it on this node, or drop the table to have it copied again.");
        }
        return new HudiTable(format, name, timeline, HudiState.of(name, timeline, format.scans()));
    }

    /** The table has its first commit before any query can find it, since readers count all files before that one as committed. */
    static HudiTable create(HudiFormat format, HiveName name, HoodieTableType type, HudiState empty)
            throws StoreException, IOException {
        Timeline timeline = empty.folder.initialize(name, type, empty.shape);
        HudiTable table = new HudiTable(format, name, timeline, empty);
        try (PendingCommit first = new PendingCommit(timeline)) {
            first.complete(List.of(), empty.reader().columns(), empty.toMetadata());
            table.seen = new Seen(empty, first.instant());
        }
        try {
            table.entries.create(table.registrationOf(empty));
        } catch (CommitFailedException e) {
            empty.folder.site().delete(empty.location());
            throw e;
        }
        if (type == HoodieTableType.MERGE_ON_READ) {
            table.recover();
        }
        return table;
    }

    @Override
    public HiveName name() {
        return name;
    }

    HoodieTableType type() {
        return type;
    }

    @Override
    public LakeCalls calls() {
        return HudiSite.CALLS;
    }

    @Override
    public HudiState seen() {
        return seen.state();
    }

    @Override
    public HudiState read() throws StoreException {
        return inTurn("read", this::refresh);
    }

    private <T> T inTurn(String verb, LakeCalls.Call<T> step) throws StoreException {
        return calls().call(verb + " " + name, () -> {
            synchronized (turn) {
                return step.run();
            }
        });
    }

    private HudiState refresh() throws StoreException, IOException {
        entries.require(seen().location());
        return follow(seen().folder.timeline());
    }

    private HudiState follow(Timeline now) throws StoreException, IOException {
        if (!now.lastCommit().equals(seen.commit())) {
            seen = new Seen(HudiState.of(name, now, format.scans()), now.lastCommit());
        }
        return seen();
    }

    /** A step that needs the table's lock. */
    interface Locked {
        void run(Table entry) throws StoreException, IOException;
    }

    void withLock(Locked step) throws StoreException, IOException {
        try (MetastoreLock lock = entries.lock()) {
            Table entry = entries.require(seen().location());
            lock.renew();
            step.run(entry);
        }
    }

    @Override
    public <T> T change(Change<T> change) throws StoreException {
        return changeInHudi(change::make);
    }

    /** A change that needs more than the interface of all formats. */
    interface HudiChange<T> {
        T make(HudiDraft draft) throws StoreException, IOException;
    }

    <T> T changeInHudi(HudiChange<T> change) throws StoreException {
        return inTurn(
                "write",
                () -> LakeCalls.untilFirst(() -> {
                    try (HudiDraft draft = new HudiDraft(this, refresh())) {
                        T result = change.make(draft);
                        if (!draft.changesNothing()) {
                            publish(draft);
                        }
                        return result;
                    }
                }));
    }

    PendingCommit begin() throws IOException {
        try (MetastoreLock unused = entries.lock()) {
            return new PendingCommit(requireUnchanged());
        }
    }

    private Timeline requireUnchanged() {
        Timeline now = seen().folder.timeline();
        if (!now.lastCommit().equals(seen.commit())) {
            throw new CommitFailedException("Another writer has just changed %s", name);
        }
        return now;
    }

    private void publish(HudiDraft draft) throws StoreException, IOException {
        String instant = draft.begin().instant();
        HudiState next = draft.frozen();
        Registration wanted = registrationOf(next);
        if (draft.hasMoved()) {
            withLock(entry -> {
                requireUnchanged();
                Optional<String> abandoned = entries.prepareSwap(wanted, entry, next.partitions());
                if (abandoned.isPresent()) {
                    next.folder.site().delete(abandoned.get());
                }
                draft.complete();
                entries.swap(wanted, entry, () -> format.awaitPlanning(name));
                seen = new Seen(next, instant);
                entries.update(wanted, entries.require(next.location()), next::partitions);
            });
            return;
        }
        Optional<Registration> narrowed = prepareQueries(draft, wanted);
        try (MetastoreLock lock = entries.lock()) {
            Table entry = entries.require(next.location());
            Timeline now = requireUnchanged();
            if (narrowed.isPresent() && !HudiEntries.hasColumns(narrowed.get(), entry)) {
                throw new CommitFailedException("Another writer has just changed the columns of %s", name);
            }
            lock.renew();
            draft.complete();
            seen = new Seen(next, instant);
            register(entry, now);
        }
    }

    /**
     * Engines read the metastore first and the commits afterwards. So a new partition is listed ahead of its rows, and a column that
     * the new files lack or spell otherwise leaves the metastore ahead of them.
     *
     * @return the columns that are left, if any has gone or changed
     */
    private Optional<Registration> prepareQueries(HudiDraft draft, Registration wanted)
            throws StoreException, IOException {
        Set<String> partitions = draft.newPartitions();
        PartitionLimit.require(name, partitions.size());
        HudiShape before = seen().shape;
        Optional<Registration> narrowed = before.keepsColumnsIn(draft.shape.table())
                ? Optional.empty()
                : Optional.of(wanted.showing(before.sharedWith(draft.shape)));
        if (narrowed.isPresent() || !partitions.isEmpty()) {
            withLock(entry -> {
                requireUnchanged();
                entries.addPartitions(wanted, entry, partitions);
                if (narrowed.isPresent()) {
                    entries.update(narrowed.get(), entry, draft::partitions);
                }
            });
            format.awaitPlanning(name);
        }
        return narrowed;
    }

    private void register(Table entry, Timeline timeline) throws StoreException, IOException {
        HudiState state = seen();
        entries.update(registrationOf(state), entry, state::partitions);
        if (!timeline.hasKey(state.shape.table().key())) {
            timeline.setKey(state.shape.table().key());
        }
    }

    private Registration registrationOf(HudiState state) throws StoreException {
        List<Types.NestedField> columns = state.schema().columns();
        return new Registration(
                state.location(),
                type == HoodieTableType.MERGE_ON_READ,
                columns,
                state.shape.partitionNames(),
                Maps.filterKeys(state.properties(), SHOWN::contains),
                format.charset()
                        .commentsOfTexts(
                                columns.stream().map(field -> Strings.nullToEmpty(field.doc())),
                                state.properties().getOrDefault("comment", "")));
    }

    /** Brings the metastore up to the last commit. */
    @Override
    public void recover() throws StoreException {
        inTurn("register", () -> {
            if (!entries.areAs(registrationOf(seen()), entries.require(seen().location()))) {
                withLock(entry -> {
                    Timeline now = seen().folder.timeline();
                    follow(now);
                    register(entry, now);
                });
            }
            return true;
        });
        format.upkeep().found(this);
    }

    @Override
    public void attend() {
        format.upkeep().wrote(this);
    }

    @Override
    public void rewrite(Set<String> locations, Function<Schema, Consumer<StructLike>> editor) throws StoreException {
        change(draft -> {
            List<RowFile> files = draft.files().stream()
                    .filter(file -> locations.contains(file.location()))
                    .toList();
            Consumer<StructLike> edit = editor.apply(draft.schema());
            draft.replace(
                    files,
                    rows -> files.forEach(file -> file.readLive(draft.schema(), (row, position) -> {
                        edit.accept(row);
                        rows.accept(row);
                    })));
            return true;
        });
    }

    /** A log file may still have values of rows that later ones replace. */
    @Override
    public Purge purge(String cause) throws StoreException {
        changeInHudi(draft -> {
            draft.compact(seen.commit());
            return true;
        });
        String last = seen.commit();
        return now -> format.upkeep().clearUpTo(this, last, now);
    }

    @Override
    public void rename(HiveName to) throws StoreException {
        inTurn("rename", () -> {
            seen().folder.site().entries().createDatabaseIfAbsent(to.database());
            withLock(entry -> entries.rename(registrationOf(seen()), entry, to));
            return true;
        });
    }

    @Override
    public void drop() throws StoreException {
        inTurn("drop", () -> {
            withLock(entry -> entries.drop(registrationOf(seen())));
            for (String folder : Iterables.concat(seen().formerFolders().values(), List.of(seen().location()))) {
                seen().folder.site().delete(folder);
            }
            return true;
        });
    }
}

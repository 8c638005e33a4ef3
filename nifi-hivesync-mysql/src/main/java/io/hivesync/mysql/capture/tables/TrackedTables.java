package io.hivesync.mysql.capture.tables;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Naming;
import io.hivesync.model.Sequence;
import io.hivesync.model.Stoppage;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.model.rules.Ruling;
import io.hivesync.mysql.TableFilter;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.schema.ShapeComparison;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.order.BatchChain;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The captured tables, and the helper tables of schema change tools that work on them. */
public final class TrackedTables {
    private final String source;
    private final TableFilter filter;
    private final boolean copiesExistingRows;
    private final CaptureHost host;
    private final RuleApplier rules;
    private final Map<TableName, TrackedTable> byName = new LinkedHashMap<>();
    private final Map<TableName, TrackedTable> helpers = new LinkedHashMap<>();
    private final List<TableName> forgotten = new ArrayList<>();
    private final List<BatchChain> ended = new ArrayList<>();
    private long lives;

    /** A stored table that the filter now leaves out is forgotten, and its Hive table stays as it is. */
    public TrackedTables(
            String source,
            List<CaptureState.Table> stored,
            List<TableName> onServer,
            CaptureSettings settings,
            CaptureHost host) {
        this.source = source;
        this.filter = settings.newFilter();
        this.copiesExistingRows = settings.copiesExistingRows();
        this.host = host;
        this.rules = new RuleApplier(settings, host::info, host::warn);
        List<TableName> selected = filter.select(onServer);
        for (CaptureState.Table table : stored) {
            if (table.flags().contains(CaptureState.Flag.HELPER)) {
                helpers.put(table.name(), TrackedTable.restore(table));
            } else if (filter.includes(table.name())) {
                byName.put(table.name(), TrackedTable.restore(table));
            } else {
                endIfLoggedShard(TrackedTable.restore(table).generation());
                forgotten.add(table.name());
            }
        }
        helpers.keySet().removeIf(name -> !isHelper(name));
        // A helper's name is longer than that of the table which makes it one.
        Set<TableName> plain = selected.stream()
                .filter(name -> HelperNames.subjectsOf(name).findAny().isEmpty())
                .collect(Collectors.toSet());
        selected.stream()
                .sorted(Comparator.comparingInt(
                        name -> plain.contains(name) ? 0 : name.table().length()))
                .forEach(this::track);
    }

    // The other shards' partitions would wait for it for ever.
    private void endIfLoggedShard(TrackedTable.@Nullable Life life) {
        if (life != null && life.chain.keepsLog() && life.chain.id().target().shards()) {
            life.chain.drop();
            ended.add(life.chain);
        }
    }

    private boolean isHelper(TableName name) {
        return HelperNames.subjectsOf(name).anyMatch(byName::containsKey);
    }

    public RuleApplier rules() {
        return rules;
    }

    /** The captured table that a helper works on. */
    public Optional<TrackedTable> subjectOf(TableName helper) {
        return HelperNames.subjectsOf(helper)
                .flatMap(name -> Stream.ofNullable(byName.get(name)))
                .findFirst();
    }

    /** The captured ones. */
    public Collection<TrackedTable> all() {
        return byName.values();
    }

    public List<CaptureState.Table> state() {
        return Stream.concat(all().stream(), helpers.values().stream())
                .map(TrackedTable::state)
                .toList();
    }

    /** The tables that are stopped, and those that this run is the first to leave out. */
    public List<Stoppage> stoppages() {
        return Stream.concat(
                        all().stream()
                                .filter(table -> !table.problem().isEmpty())
                                .map(table -> new Stoppage(source, table.name(), table.problem())),
                        forgotten.stream().map(name -> Stoppage.leftOut(source, name)))
                .toList();
    }

    public List<TrackedTable> inDatabase(String database) {
        return all().stream()
                .filter(table -> table.name().database().equals(database))
                .toList();
    }

    public boolean includes(TableName name) {
        return byName.containsKey(name) || (filter.includes(name) && !helpers.containsKey(name) && !isHelper(name));
    }

    public boolean includesDatabase(String database) {
        return filter.includesDatabase(database);
    }

    public @Nullable TrackedTable find(TableName name) {
        return byName.get(name);
    }

    /** A captured table or a helper. */
    public @Nullable TrackedTable findAny(TableName name) {
        return byName.containsKey(name) ? byName.get(name) : helpers.get(name);
    }

    /** Notes that the table exists. Null where it is neither captured nor a helper. */
    public @Nullable TrackedTable track(TableName name) {
        TrackedTable known = findAny(name);
        if (known != null) {
            return known;
        }
        if (filter.observe(name)) {
            host.info("Database " + name.database() + " is a Hive metastore, and is not captured.");
            dropDatabase(name.database());
        }
        if (isHelper(name)) {
            host.info("Table " + name
                    + " is named like a helper of gh-ost or pt-online-schema-change, and is not captured.");
            helpers.put(name, new TrackedTable(name, Set.of(CaptureState.Flag.HELPER)));
        } else if (filter.includes(name)) {
            Ruling ruling = rules.of(name);
            boolean copies =
                    copiesExistingRows && (ruling.copies() || !ruling.target().keepsLog());
            byName.put(name, new TrackedTable(name, copies ? Set.of(CaptureState.Flag.COPY_WANTED) : Set.of()));
        }
        return findAny(name);
    }

    /** Gives a captured table a name that is free. Returns false, and does nothing, where its life cannot go on under that name. */
    public boolean rename(TrackedTable table, TableName newName, Sequence transaction) {
        byName.remove(table.name());
        Target target = rules.of(newName).target();
        TrackedTable.Life life = table.generation();
        boolean captured = filter.includes(newName)
                && !isHelper(newName)
                && target.ownsTable()
                && (life == null || life.chain.id().target().ownsTable());
        if (captured) {
            drop(newName);
            table.rename(newName, target, transaction);
            rules.applyAgain(table, transaction);
        }
        byName.put(table.name(), table);
        return captured;
    }

    /** For a table that has changed in a way which the binlog does not spell out. */
    public void copyAgain(TableName name, String reason) {
        TrackedTable table = find(name);
        if (table != null && !table.wantsCopy()) {
            host.info("Table " + name + " needs a new copy: " + reason + ".");
            table.wantCopy();
        }
    }

    public void drop(TableName name) {
        helpers.remove(name);
        TrackedTable table = byName.remove(name);
        if (table == null) {
            return;
        }
        table.loseTrack();
        TrackedTable.Life life = table.generation();
        if (life != null) {
            life.chain.drop();
            ended.add(life.chain);
        }
    }

    public void dropDatabase(String database) {
        helpers.keySet().removeIf(name -> name.database().equals(database));
        inDatabase(database).forEach(table -> drop(table.name()));
    }

    public TableId newId(TableName name, Sequence created) {
        return new TableId(source, new Naming(name, rules.of(name).target(), created), created);
    }

    /** Has a table go on with this chain. A life with another target ends, since nothing would ever replace it there. */
    public void follow(TrackedTable table, BatchChain chain, Binding binding) {
        TrackedTable.Life old = table.generation();
        if (old != null
                && !old.chain
                        .state()
                        .naming()
                        .target()
                        .equals(chain.state().naming().target())) {
            old.chain.drop();
            ended.add(old.chain);
        }
        table.follow(chain, binding);
        lives++;
    }

    /** How many lives have begun in this run. */
    public long lives() {
        return lives;
    }

    /** The next batch of every table that has one. */
    public List<Batch> drain(long number, long sourceTime) {
        List<Batch> batches = new ArrayList<>();
        ended.forEach(chain -> chain.drain(number, sourceTime).ifPresent(batches::add));
        ended.clear();
        for (TrackedTable table : all()) {
            TrackedTable.Life life = table.generation();
            if (life != null) {
                life.chain.drain(number, sourceTime).ifPresent(batch -> {
                    table.observe(batch);
                    batches.add(batch);
                });
            }
        }
        return batches;
    }

    public void announceAll() {
        for (TrackedTable table : all()) {
            TrackedTable.Life life = table.followed();
            if (life != null) {
                life.chain.announce();
            }
        }
    }

    /** Tells whether the catalog agrees with a table's shape. If it does not, the table is left awaiting a copy. */
    public boolean agreesWithCatalog(TrackedTable table, SourceTable described) {
        Optional<String> difference = new ShapeComparison(requireNonNull(table.shape()), described).difference();
        difference.ifPresent(how -> differsFromSource(table, how));
        return difference.isEmpty();
    }

    public void differsFromSource(TrackedTable table, String difference) {
        host.warn("Table " + table.name() + " needs a new copy, because it is not as the binlog's statements left it: "
                + difference + ".");
        table.loseTrack();
    }
}

package io.hivesync.hive.schema;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Puts a complete new copy into the mirror that it replaces, which so keeps its grants, properties and materialized views. The two
 * tables first name each other as partners. That stops all writes to both, and lets any writer finish.
 */
record Installer(HiveSession hive, Reshaper reshaper) {
    /** Records whether the mirror's rows are of another table than the copy's, and so are to be kept. */
    private static final String KEEPS_ROWS = "hivesync.install.keeps.rows";

    /** Returns the mirror as the copy's generation, or empty if only a swap can give it the copy's layout. */
    Optional<MirrorTable> install(MirrorTable found, MirrorTable gathered, boolean sameTable) throws StoreException {
        MirrorTable mirror = found.isUnderWay() ? reshaper.finish(found) : found;
        MirrorTable copy = reshaper.follow(gathered, List.of());
        Installation plan = new Installation(mirror.layout(), copy.layout());
        if (!editorOf(mirror, mirror.layout()).has(mirror.layout().slots())) {
            // Someone has changed its columns by hand.
            return Optional.empty();
        }
        if (!plan.worksIn(hive.dialect())) {
            if (sameTable) {
                reshaper.archive()
                        .keepColumns(mirror, plan.lost(), copy.layout().table());
            }
            return Optional.empty();
        }
        Map<String, String> marks = new HashMap<>(MirrorTable.pairedWith(copy.name()));
        marks.put(KEEPS_ROWS, Boolean.toString(!sameTable));
        mirror.requireUnchanged(hive);
        return Optional.of(finish(mirror.setProperties(hive, marks)));
    }

    /** Finishes what a copy is the partner in. If its mirror is not at that, the copy takes rows again. */
    void resumeFromCopy(MirrorTable copy) throws StoreException {
        Optional<MirrorTable> mirror = readIfPresent(copy.partner().orElseThrow())
                .filter(table -> table.partner().equals(Optional.of(copy.name())));
        if (mirror.isPresent()) {
            finish(mirror.get());
        } else {
            copy.requireUnchanged(hive);
            copy.setProperties(hive, MirrorTable.pairedWith(null));
        }
    }

    private Optional<MirrorTable> readIfPresent(HiveName name) throws StoreException {
        return hive.ddl().exists(name) ? MirrorTable.read(hive, name) : Optional.empty();
    }

    /** Takes a mirror that has a partner. */
    MirrorTable finish(MirrorTable marked) throws StoreException {
        HiveName copyName = marked.partner().orElseThrow();
        boolean filled = List.of(HiveName.aside(copyName.database(), marked.id()), HiveName.ofFirstCopy(marked.id()))
                .contains(copyName);
        MirrorTable mirror = filled ? marked : fill(marked, copyName);
        List<MirrorLayout.Slot> wanted = mirror.layout().slots();
        ColumnEditor editor = editorOf(mirror, mirror.layout());
        if (!editor.has(wanted)) {
            editor.replace(wanted);
        }
        editor.requireLasting(wanted);
        // While the copy exists, a late writer may install it again. So no newer rows are written before it has gone.
        hive.ddl().drop(copyName);
        mirror.requireUnchanged(hive);
        return reshaper.follow(mirror.setProperties(hive, MirrorTable.pairedWith(null)), List.of());
    }

    private MirrorTable fill(MirrorTable mirror, HiveName copyName) throws StoreException {
        Optional<MirrorTable> found = readIfPresent(copyName);
        mirror.requireUnchanged(hive);
        MirrorTable copy = found.orElseThrow(() ->
                        StoreException.permanent("The new copy " + copyName + " was dropped while it was put into "
                                + mirror.name() + ". Drop that too, to have it copied again."))
                .setProperties(hive, MirrorTable.pairedWith(mirror.name()));
        Installation plan = new Installation(mirror.layout(), copy.layout());
        if (copy.isUnderWay() || !plan.worksIn(hive.dialect())) {
            // Another writer has changed the copy's shape just before it stopped taking writes.
            mirror.setProperties(hive, MirrorTable.pairedWith(null));
            copy.setProperties(hive, MirrorTable.pairedWith(null));
            throw HiveFault.changedByAnotherWriter(copyName);
        }
        hive.locks().awaitEarlier(copyName);
        copy.requireUnchanged(hive);
        hive.locks().awaitWriters(mirror.name());
        ColumnEditor editor = editorOf(mirror, plan.goal());
        List<MirrorLayout.Slot> present = editor.present(List.of(mirror.layout().slots(), plan.meanwhile()));
        TableDefinition shape = copy.layout().table();
        // What is kept is kept before any column changes.
        if (present.equals(mirror.layout().slots())) {
            if (Boolean.parseBoolean(mirror.ownProperties().get(KEEPS_ROWS))) {
                reshaper.archive().keepTable(mirror, shape);
            } else {
                reshaper.archive().keepColumns(mirror, plan.lost(), shape);
            }
        }
        editor.change(present, plan.meanwhile());
        reshaper.refill().install(mirror, plan.meanwhile(), plan.rowsOf(copy));
        Ownership owner = copy.owner();
        Ownership heir = new Ownership(
                owner.flow(),
                owner.table(),
                owner.naming(),
                owner.zone(),
                mirror.owner().ownFolder(),
                true);
        Map<String, String> properties = new TreeMap<>(heir.toProperties());
        properties.putAll(MirrorTable.at(plan.goal()));
        if (!copy.layout().comment().equals(mirror.layout().comment())) {
            properties.put("comment", editor.comments().ofTable(copy.layout().comment()));
        }
        mirror.requireUnchanged(hive);
        hive.ddl().setProperties(mirror.name(), properties);
        return MirrorTable.readBack(hive, mirror.name(), copy.id());
    }

    private ColumnEditor editorOf(MirrorTable table, MirrorLayout layout) throws StoreException {
        return new ColumnEditor(hive, table, reshaper.rebuilder().maker().commentsOf(layout));
    }
}

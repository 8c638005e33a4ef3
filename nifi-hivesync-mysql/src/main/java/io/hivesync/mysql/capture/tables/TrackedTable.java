package io.hivesync.mysql.capture.tables;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.mysql.schema.InvalidDates;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.order.BatchChain;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What capture knows of one table, and what it still has to do for it. */
public final class TrackedTable {
    /** The table under one id. */
    public static final class Life {
        public final BatchChain chain;
        public final UncheckedKeys keyDoubts = new UncheckedKeys();
        public Selection selection;
        public String rest = "";
        public RowSample sample = new RowSample();

        Life(BatchChain chain, Selection selection) {
            this.chain = chain;
            this.selection = selection;
        }
    }

    private final Set<CaptureState.Flag> marks = EnumSet.noneOf(CaptureState.Flag.class);
    private TableName name;
    private @Nullable SourceTable shape;
    private @Nullable RowCodec codec;
    private @Nullable Life life;
    private @Nullable UnaryOperator<Row> projection;
    private RuledColumns ruled = RuledColumns.NONE;
    private boolean passedOver;
    private int revision;
    private String problem = "";

    public TrackedTable(TableName name, Set<CaptureState.Flag> marks) {
        this.name = name;
        this.marks.addAll(marks);
    }

    public static TrackedTable restore(CaptureState.Table stored) {
        TrackedTable table = new TrackedTable(stored.name(), stored.flags());
        table.shape = stored.shape();
        table.ruled = stored.ruled();
        // A state of format 1 holds no engine, no expression and no width of a YEAR, so the catalog is asked for those.
        if (table.shape != null && table.shape.storage().engine().isEmpty() && !table.has(CaptureState.Flag.HELPER)) {
            table.doubt();
        }
        CaptureState.StoredGeneration life = stored.generation();
        if (life != null) {
            TableDefinition definition = life.definition() == null
                    ? life.selection().definitionOf(requireNonNull(stored.shape()))
                    : life.definition();
            table.life = new Life(new BatchChain(life.id(), definition, life.chain()), life.selection());
            table.life.rest = life.rest();
            table.life.sample = RowSample.after(life.chain().last());
            table.doubtKey();
            table.marks.remove(CaptureState.Flag.KEY_UNCHECKED);
            if (table.marks.remove(CaptureState.Flag.DELETE_UNCHECKED)) {
                table.wantCopy();
            }
            // A snapshot ends with its connection.
            if (table.life.chain.isCopying() && !table.isPaged()) {
                table.wantCopy();
            }
        }
        return table;
    }

    public CaptureState.Table state() {
        CaptureState.StoredGeneration stored = life == null
                ? null
                : new CaptureState.StoredGeneration(
                        life.chain.id(),
                        shape == null ? life.chain.definition() : null,
                        life.selection,
                        life.chain.state(),
                        life.rest);
        Set<CaptureState.Flag> all = new HashSet<>(marks);
        if (life != null && life.keyDoubts.hasDeletes()) {
            all.add(CaptureState.Flag.DELETE_UNCHECKED);
        } else if (hasKeyDoubts()) {
            all.add(CaptureState.Flag.KEY_UNCHECKED);
        }
        return new CaptureState.Table(name, shape, stored, Set.copyOf(all), ruled, problem);
    }

    public TableName name() {
        return name;
    }

    /** As of the reader's position; null where that is not known. */
    public @Nullable SourceTable shape() {
        return shape;
    }

    public RowCodec codec(Charsets charsets) throws SQLException {
        if (codec == null) {
            codec = new RowCodec(
                    requireNonNull(shape), requireNonNull(life).selection.leftOut(), charsets);
        }
        return codec;
    }

    /** A row of its shape as its life takes it, with no left-out value. */
    public Row project(Row row) {
        if (projection == null) {
            projection = requireNonNull(life).selection.projectionOf(requireNonNull(shape));
        }
        return projection.apply(row);
    }

    /** Whether the source has a key to copy it by. A rule's key does not count. */
    public boolean isPaged() {
        return shape != null && shape.hasKey();
    }

    /** Has the source asked whether any two rows share the key, if that is a rule's and no index guards it. */
    public void doubtKey() {
        if (life != null && shape != null && life.selection.hasLooseKey(shape)) {
            life.keyDoubts.doubtAll();
        }
    }

    /** Notes a change of a row, as its life takes it, for the same question. */
    public void doubtKey(Operation operation, Row row) {
        Life own = requireNonNull(life);
        if ((own.keyDoubts.isOpen() || own.selection.hasLooseKey(requireNonNull(shape)))
                && !own.keyDoubts.note(operation, RowKey.ofKeyed(own.chain.definition(), row))) {
            wantCopy();
        }
    }

    public boolean hasKeyDoubts() {
        return shape != null && life != null && life.keyDoubts.isOpen();
    }

    public RuledColumns ruled() {
        return ruled;
    }

    public void setRuled(RuledColumns columns) {
        ruled = columns;
    }

    /** Its latest life, whether or not that still takes its rows. */
    public @Nullable Life generation() {
        return life;
    }

    /** Its life if row events can be read into it. */
    public @Nullable Life followed() {
        return shape == null ? null : life;
    }

    public boolean has(CaptureState.Flag mark) {
        return marks.contains(mark);
    }

    /** Takes a shape from the catalog, which is also that of its life if it has one. */
    public void confirm(SourceTable described) {
        shape = described;
        codec = null;
        projection = null;
        marks.remove(CaptureState.Flag.UNCONFIRMED);
    }

    /** Has its shape compared with the catalog. */
    public void doubt() {
        marks.add(CaptureState.Flag.UNCONFIRMED);
    }

    /** Takes a shape from DDL. Any life must be reshaped or replaced along with it. */
    public void reshape(SourceTable next) {
        confirm(next);
        doubt();
        revision++;
    }

    /** Takes what the rules make of its shape, and has its life go on with that. */
    public void bind(Binding binding) {
        shape = binding.shape();
        codec = null;
        projection = null;
        ruled = binding.columns();
        Life own = requireNonNull(life);
        own.selection = binding.selection();
        if (binding.shape().version() != own.chain.definition().version()) {
            own.chain.reshape(binding.definition());
        }
    }

    void follow(BatchChain chain, Binding binding) {
        life = new Life(chain, binding.selection());
        bind(binding);
        // A duplicate may have come between the check before a copy and its beginning.
        doubtKey();
        passedOver = false;
        marks.removeAll(Set.of(
                CaptureState.Flag.COPY_WANTED,
                CaptureState.Flag.DISTRUSTED,
                CaptureState.Flag.COPY_ALLOWED,
                CaptureState.Flag.ODD_DATES,
                CaptureState.Flag.UNSEEN_DATES));
        problem = "";
    }

    void rename(TableName newName, Target target, Sequence transaction) {
        name = newName;
        revision++;
        if (life != null) {
            life.chain.rename(new Naming(newName, target, transaction));
            // What a snapshot has read is thrown away.
            if (isCopying() && !isPaged()) {
                wantCopy();
            }
        }
    }

    /** Its shape or its rows are no longer known. Row events are passed over until a new copy begins. */
    public void loseTrack() {
        forgetShape();
        wantCopy();
    }

    /** Its shape is no longer known, and nothing need be copied unless a copy was under way. */
    public void forgetShape() {
        shape = null;
        codec = null;
        marks.remove(CaptureState.Flag.UNCONFIRMED);
        revision++;
        if (isCopying()) {
            wantCopy();
        }
    }

    /** Some of its changes are not in the binlog. A copy in progress may end first. */
    public void wantCopy() {
        marks.add(CaptureState.Flag.COPY_WANTED);
    }

    /** The same where nothing in its Hive table can be relied on. */
    public void wantFreshCopy(CaptureState.Flag... more) {
        wantCopy();
        marks.add(CaptureState.Flag.DISTRUSTED);
        marks.addAll(List.of(more));
    }

    public boolean wantsCopy() {
        return has(CaptureState.Flag.COPY_WANTED);
    }

    public boolean isCopying() {
        return life != null && life.chain.isCopying();
    }

    /** Notes a row event that went unread, which only a copy makes up for. */
    public void passOver() {
        passedOver = true;
    }

    public boolean wasPassedOver() {
        return passedOver;
    }

    /** Changes whenever what has been read of the table, and not yet used, must be thrown away. */
    public int revision() {
        return revision;
    }

    /** Takes a mark that {@link CaptureState.Flag#isNote}. */
    public void note(CaptureState.Flag mark) {
        marks.add(mark);
    }

    /** Notes what goes out of it. */
    void observe(Batch batch) {
        requireNonNull(life).sample.observe(batch);
        if (!has(CaptureState.Flag.ODD_DATES) && InvalidDates.areIn(batch)) {
            marks.add(CaptureState.Flag.ODD_DATES);
        }
    }

    public void truncate(Sequence transaction, long epochMillis) {
        revision++;
        if (life != null) {
            life.sample.forget();
        }
        if (life != null && life.chain.keepsLog()) {
            life.chain.logTruncate(transaction, epochMillis);
        } else if (life != null && shape != null) {
            life.chain.truncate(transaction);
        }
    }

    public String problem() {
        return problem;
    }

    public void setProblem(String message) {
        problem = message;
    }
}

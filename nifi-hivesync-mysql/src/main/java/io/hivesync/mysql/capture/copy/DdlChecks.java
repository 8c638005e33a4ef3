package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.mysql.sample.SampleRead;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Checks on the source what capture has derived from DDL: first the old rows' values against a {@link RowSample}, and
 * then the shape against the catalog. A statement that was misread therefore costs a copy, and leaves no wrong mirror.
 */
final class DdlChecks {

    private final RunContext run;
    private final CheckQueue samples;
    private final CheckQueue shapes;

    DdlChecks(RunContext run, CopySource source, BackgroundReads reads) {
        this.run = run;
        this.samples = new CheckQueue(source, reads, run.tables, run.clock);
        this.shapes = new CheckQueue(source, reads, run.tables, run.clock);
    }

    void startChecks() throws SQLException {
        startSamples(RowSample::awaitsCheck);
        shapes.start(
                table -> table.has(Flag.UNCONFIRMED) && !hasSample(table, RowSample::awaitsCheck), this::shapeCheck);
    }

    /** Fetches sample rows of the tables that have had none since capture started. */
    void fillSamples() throws SQLException {
        if (!run.tables.sendsEvents()) {
            startSamples(RowSample::wantsRows);
        }
    }

    private void startSamples(Predicate<RowSample> wanted) throws SQLException {
        Supplier<CopyPoint> shared = Suppliers.memoize(() -> new CopyPoint(run.cursor.position()));
        samples.start(table -> hasSample(table, wanted), table -> sampleCheck(table, shared.get()));
    }

    private static boolean hasSample(TrackedTable table, Predicate<RowSample> wanted) {
        return table.state() == TrackedTable.State.CURRENT && wanted.test(requireNonNull(table.generation()).sample);
    }

    private CheckQueue.Check<SourceCatalog.Description> shapeCheck(TrackedTable table) {
        return new CheckQueue.Check<>(TableReads.describing(table.name()), described -> {
            if (described.isEmpty()) {
                // The copy meets the same fault, and reports it.
                table.loseTrack();
            } else if (!hasSample(table, RowSample::awaitsCheck)) {
                run.tables.confirm(table, described.get().table());
            }
            run.outbox.changed();
        });
    }

    private CheckQueue.Check<SampleRead> sampleCheck(TrackedTable table, CopyPoint point) throws SQLException {
        Generation generation = requireNonNull(table.generation());
        SampleRead read = generation.sample.newRead(run.tables.rowsOf(table));
        CopySource.Read<SampleRead> query = server -> {
            point.awaitOn(server);
            read.run(server.connection());
            return read;
        };
        return new CheckQueue.Check<>(query, result -> {
            // A sample learns of changes only as they go out.
            if (table.pendingBytes() > 0) {
                run.outbox.send();
            }
            if (generation.equals(table.generation())) {
                // Rows that a copy or a cascade is about to replace may rightly differ. If the rows could not be read,
                // the check of the shape finds out why.
                boolean comparable = result.isPresent()
                        && !table.wantsCopy()
                        && !run.lookups.unsettled().containsKey(table.name());
                if (read.isCheck()) {
                    Optional<String> difference = generation.sample.endCheck(comparable ? read : null);
                    difference.ifPresent(how -> run.tables.differsFromSource(table, how));
                    run.outbox.changed();
                } else {
                    generation.sample.endFilling(comparable ? read : null);
                }
            }
        });
    }
}

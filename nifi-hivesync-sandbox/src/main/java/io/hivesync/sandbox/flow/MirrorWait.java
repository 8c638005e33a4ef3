package io.hivesync.sandbox.flow;

import io.hivesync.model.Coverage;
import io.hivesync.model.Phase;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.store.LogScope;
import io.hivesync.store.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Waits until Hive shows all that the source had committed, by capture's state and the sink's watermarks. */
public final class MirrorWait implements AutoCloseable {
    private final MirrorView view;
    private final FilePosition target;
    private @Nullable CaptureState captured;
    private long lastTransaction = Long.MAX_VALUE;
    private final CatchUp catchUp = new CatchUp();
    private final Set<List<Progress>> roundsSinceApplied = new HashSet<>();

    public MirrorWait(Stack stack, Group flow) throws IOException {
        this.target = CaptureView.endOf(stack.mysql()).file();
        this.view = new MirrorView(stack, flow);
    }

    public static void await(Stack stack, Group flow, Duration timeout) throws IOException {
        CatchUp.requireServers(stack);
        try (MirrorWait wait = new MirrorWait(stack, flow)) {
            CatchUp.await(flow, wait.view.capture(), timeout, wait::isDone);
        }
    }

    /** Takes one look. */
    public boolean isDone() throws IOException {
        CaptureState now = view.capture().state().orElse(null);
        if (now == null || view.awaitsRepair(now) || (captured != null && copiesAgain(captured, now))) {
            captured = null;
        } else if (captured == null && hasSentAll(now)) {
            captured = now;
        }
        if (captured == null) {
            // A cascade is looked up only once the sink has applied what came before it.
            boolean awaitsSink = now != null
                    && view.capture().faults().isEmpty()
                    && !now.notes().cascades().isEmpty();
            if (awaitsSink && view.capture().processor().runState().equals("RUNNING")) {
                catchUp.failIfStuck(view.sink(), view.sinkFaults());
            } else {
                catchUp.failIfStuck(view.capture().processor(), view.capture().faults());
            }
            return false;
        }
        // While a round is under way, its FlowFiles count as queued.
        boolean idle = view.waiting() == 0;
        List<Progress> progress = view.progress();
        if (!hasApplied(captured, progress)) {
            catchUp.failIfStuck(view.sink(), view.sinkFaults());
            return false;
        }
        // Tables are renamed after progress is recorded. Under steady load, two more rounds show that one has ended.
        roundsSinceApplied.add(progress);
        return idle || roundsSinceApplied.size() > 2;
    }

    private boolean hasSentAll(CaptureState state) {
        if (state.position().file().hasReached(target)) {
            lastTransaction = Math.min(lastTransaction, state.transaction());
        }
        return CaptureView.hasReadAll(state, target)
                && state.notes().cascades().stream().allMatch(cascade -> cascade.transaction() > lastTransaction);
    }

    /** A whole copy can come between two looks, and a table generation that it replaces may never close its gap. */
    private static boolean copiesAgain(CaptureState before, CaptureState now) {
        Map<TableName, CaptureState.StoredGeneration> lives = new HashMap<>();
        before.tables().forEach(table -> lives.compute(table.name(), (name, none) -> table.generation()));
        return now.tables().stream().anyMatch(table -> {
            CaptureState.StoredGeneration old = lives.get(table.name());
            CaptureState.StoredGeneration life = table.generation();
            return old != null
                    && life != null
                    && (!life.id().equals(old.id())
                            || life.chain().copiedAfter() != old.chain().copiedAfter());
        });
    }

    private static boolean hasApplied(CaptureState state, List<Progress> progress) {
        Map<TableId, Coverage> watermarks = new HashMap<>();
        progress.forEach(one -> watermarks.put(one.table(), one.watermark()));
        return state.tables().stream().allMatch(table -> {
            CaptureState.StoredGeneration life = table.generation();
            if (life == null) {
                // With a start position, a table has no batch until its first change.
                return true;
            }
            return life.chains().stream().allMatch(chain -> {
                Coverage watermark =
                        watermarks.get(chain.id().target().keepsLog() ? LogScope.USUAL.idOf(chain.id()) : chain.id());
                return watermark != null
                        && watermark.number() >= chain.state().previous()
                        && watermark.phase() != Phase.COPYING;
            });
        });
    }

    @Override
    public void close() {
        view.close();
    }
}

package io.hivesync.mysql.capture.tables;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Naming;
import io.hivesync.model.Route;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.order.BatchChain;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a table that begins a generation a chain for each of its targets. One that keeps its past goes on in the chain that it has,
 * since the sink must take all its batches in one order.
 *
 * @param copiesLog whether a change log gets the rows of the table's copies
 * @param dropped finds the generation that was last dropped from a target
 */
record Succession(
        String source,
        TrackedTable table,
        List<Target> targets,
        Binding binding,
        boolean copiesLog,
        Function<Route, Optional<TableId>> dropped) {
    /** For a table that has just been created, or whose rows so far count for nothing. */
    List<BatchChain> ofEmpty(Sequence transaction) {
        return targets.stream()
                .map(target -> BatchChain.ofEmpty(newId(target, transaction), binding.definition()))
                .toList();
    }

    /** For a table whose changes are sent from now on, although its rows are not. A mirror beside a log stays as it is until its copy. */
    List<BatchChain> withoutCopy(Sequence transaction) {
        return targets.stream()
                .map(target -> {
                    BatchChain old = chainOf(target);
                    if (old != null && (target.keepsPast() || (target.ownsTable() && targets.size() > 1))) {
                        old.abandonCopy();
                        old.reshape(binding.definition());
                        return old;
                    }
                    return old != null && skipsCopies(target)
                            ? BatchChain.ofEmpty(newId(target, transaction), binding.definition())
                            : BatchChain.ofAdopted(newId(target, transaction), binding.definition());
                })
                .toList();
    }

    private boolean skipsCopies(Target target) {
        return target.keepsLog() && !copiesLog && targets.size() > 1;
    }

    /**
     * For a copy that begins after a transaction.
     *
     * @param sameShape whether the binding is that of the present generation
     * @param lastNumber a number that no batch so far exceeds
     */
    List<BatchChain> ofCopy(Sequence transaction, boolean sameShape, long lastNumber) {
        Sequence created = table.chains().stream()
                .map(chain -> chain.nextCopy(transaction))
                .reduce(transaction.nextCopy(), Sequence::max);
        return targets.stream()
                .map(target -> {
                    BatchChain old = chainOf(target);
                    if (old != null && target.keepsPast()) {
                        old.reshape(binding.definition());
                        return old.copyAgain(transaction, lastNumber);
                    }
                    if (skipsCopies(target)) {
                        return uncopiedLog(target, old, sameShape, transaction, lastNumber);
                    }
                    if (old != null && sameShape) {
                        return targets.get(0).ownsTable()
                                ? old.copyAnew(transaction)
                                : old.copyAgain(transaction, lastNumber);
                    }
                    // Keeping the old naming makes the sink discard the predecessor, which would otherwise be kept
                    // aside.
                    boolean replaces = old != null
                            && (target.ownsTable()
                                    || target instanceof Target.Shards
                                    || binding.hidesMoreThan(old.definition(), table.selection()));
                    TableId id = replaces
                            ? new TableId(source, requireNonNull(old).state().naming(), created)
                            : newId(target, created);
                    return BatchChain.ofCopied(id, binding.definition());
                })
                .toList();
    }

    private BatchChain uncopiedLog(
            Target target, @Nullable BatchChain old, boolean sameShape, Sequence transaction, long lastNumber) {
        if (old != null && sameShape) {
            old.passOverCopy(lastNumber);
            return old;
        }
        TableId id = newId(target, old == null ? transaction.nextCopy() : old.nextCopy(transaction));
        return old == null
                ? BatchChain.ofAdopted(id, binding.definition())
                : BatchChain.ofEmpty(id, binding.definition());
    }

    private @Nullable BatchChain chainOf(Target target) {
        return table.chains().stream()
                .filter(chain -> chain.target().equals(target))
                .findFirst()
                .orElse(null);
    }

    /** A table that keeps its past dates its name from the generation before it, whose batches the sink must take first. */
    private TableId newId(Target target, Sequence created) {
        Optional<TableId> before =
                target.keepsPast() ? dropped.apply(new Route(table.name(), target)) : Optional.empty();
        return new TableId(
                source,
                new Naming(table.name(), target, before.map(TableId::created).orElse(created)),
                created);
    }
}

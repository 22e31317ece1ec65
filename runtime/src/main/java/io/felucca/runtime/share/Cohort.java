package io.felucca.runtime.share;

import io.felucca.api.Batch;
import io.felucca.api.FeluccaException;
import io.felucca.api.SqlState;
import io.felucca.runtime.operator.Operator;
import io.felucca.runtime.operator.Round;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The queries that started with one state for an operator, and the one instance of it that they drive. Its monitor guards
 * that instance and every member's backlog. Whoever holds it never enters the database's sequence.
 */
final class Cohort {
    /** A member that is this far behind goes on with a copy of the operator, so that it costs the others nothing. */
    private static final long MOST_BACKLOG_BYTES = 16 << 20;

    private final List<SharedOperator> members = new CopyOnWriteArrayList<>();

    /** The instance of the first member to get past its start; null until then. */
    private volatile @Nullable Operator operator;

    private Progress progress = new Progress(0, Batch.NO_TIME);
    private @Nullable FeluccaException failure;

    /** Adds a member, unless the operator has left the state that a new one has. */
    boolean admit(SharedOperator member) {
        if (operator != null) {
            return false;
        }
        synchronized (this) {
            return operator == null && members.add(member);
        }
    }

    boolean isOpen() {
        return operator == null && !members.isEmpty();
    }

    List<Long> queries() {
        return members.stream().map(SharedOperator::query).toList();
    }

    boolean isAlone(SharedOperator member) {
        return members.size() == 1 && members.get(0) == member;
    }

    boolean remove(SharedOperator member) {
        return members.remove(member);
    }

    /** Moves a member to a cohort of its own, with a copy of the operator. */
    Cohort splitOff(SharedOperator member, Supplier<Operator> factory) {
        Operator shared = operator;
        if (shared != null && isAlone(member)) {
            return this;
        }
        Cohort alone = new Cohort();
        alone.members.add(member);
        if (shared != null) {
            Operator copy = factory.get();
            copy.restore(shared.save(), progress.clock());
            alone.adopt(copy, progress);
        }
        members.remove(member);
        return alone;
    }

    /** The operator, if any member has got past its start. */
    @Nullable
    Operator operator() {
        return operator;
    }

    /** Takes a member's instance, which has seen its start and no more, if there is none yet. */
    Operator adopt(@Nullable Operator started, Progress atStart) {
        if (operator == null) {
            progress = atStart.copy();
            operator = started;
        }
        return Objects.requireNonNull(operator);
    }

    /** How far the operator has got. */
    Progress progress() {
        return progress;
    }

    /** Why the operator can no longer be used, if it failed in the middle of a round. */
    @Nullable
    FeluccaException failure() {
        return failure;
    }

    /** Runs the operator on steps that no member has reached, and gives every member the work. */
    void lead(Operator shared, Round round, Batch[] inputs) {
        if (failure != null) {
            throw new FeluccaException(failure.state(), failure.getMessage(), failure);
        }
        Work work;
        try {
            Recorder recorder = new Recorder(round);
            work = new Work(progress.copy(), inputs, shared.process(recorder, inputs), recorder.remarks());
        } catch (RuntimeException | Error e) {
            failure = e instanceof FeluccaException known
                    ? known
                    : new FeluccaException(SqlState.INTERNAL, "an operator that this query shares failed: " + e, e);
            throw e;
        }
        progress.advance(inputs, round.clock());
        if (work.changes.size() > 0 || !work.remarks.isEmpty()) {
            for (SharedOperator member : members) {
                boolean farBehind = member.backlog().bytes() > MOST_BACKLOG_BYTES;
                member.backlog().add(work);
                if (farBehind) {
                    member.separate();
                }
            }
        }
    }
}

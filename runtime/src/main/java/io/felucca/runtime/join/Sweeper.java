package io.felucca.runtime.join;

import io.felucca.runtime.operator.Round;
import io.felucca.runtime.state.RowBag;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Clears out the rows that are past their {@link Horizon}. The join's condition already keeps them from matching, so
 * this can wait until their number has doubled, and costs a constant for each row.
 */
final class Sweeper {
    private static final int FEWEST_TO_SWEEP = 32;

    private final Horizon horizon;
    private final RowBag rows;
    private final IntPredicate hasPartners;
    private final IntConsumer forgotten;
    private int sweepAtSize = FEWEST_TO_SWEEP;

    private Sweeper(Horizon horizon, RowBag rows, IntPredicate hasPartners, IntConsumer forgotten) {
        this.horizon = horizon;
        this.rows = rows;
        this.hasPartners = hasPartners;
        this.forgotten = forgotten;
    }

    /**
     * The sweeper for rows that have a horizon, or else null.
     *
     * @param hasPartners whether the row in a slot matches any
     * @param forgotten hears the slot of each row that goes
     */
    static @Nullable Sweeper of(
            @Nullable Horizon horizon, RowBag rows, IntPredicate hasPartners, IntConsumer forgotten) {
        return horizon == null ? null : new Sweeper(horizon, rows, hasPartners, forgotten);
    }

    /** Whether a row is as good as forgotten at some time: whatever happens then to its partners is not reported. */
    boolean isPast(int slot, long time) {
        return !horizon.waitsForPartners()
                && horizon.isPast(rows.rows().column(horizon.column()).getLong(slot), time);
    }

    /**
     * Is called before and after each round. A row that is behind the clock could match those that are due to go, so
     * they go before it, lest the outcome depend on when the last sweep was.
     */
    void sweep(Round round, boolean before) {
        if (before ? round.lag() == 0 : rows.size() < sweepAtSize) {
            return;
        }
        long[] times = rows.rows().column(horizon.column()).longs();
        rows.removeIf((list, slot) -> {
            boolean goes = horizon.isPast(times[slot], round.clock())
                    && !(horizon.waitsForPartners() && hasPartners.test(slot));
            if (goes) {
                forgotten.accept(slot);
            }
            return goes;
        });
        sweepAtSize = Math.max(FEWEST_TO_SWEEP, 2 * rows.size());
    }
}

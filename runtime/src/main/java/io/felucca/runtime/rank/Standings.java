package io.felucca.runtime.rank;

import io.felucca.runtime.state.RankedSet;
import java.util.Comparator;

/** The rows of one partition in order, and their ranks. Rows that tie are peers, and stand in the order of arrival. */
final class Standings {
    /** A row. */
    static final class Entry {
        final int slot;
        final long arrival;

        /** The rank with which it is in the answer, or 0. */
        long shown;

        Entry(int slot, long arrival) {
            this.slot = slot;
            this.arrival = arrival;
        }
    }

    private final Rank rank;
    private final Comparator<Entry> byKeys;
    private final RankedSet<Entry> rows;

    /** For DENSE_RANK, the first of each run of peers. */
    private final RankedSet<Entry> leaders;

    Standings(Rank rank, Comparator<Entry> byKeys, Comparator<Entry> byKeysAndArrival) {
        this.rank = rank;
        this.byKeys = byKeys;
        rows = new RankedSet<>(byKeysAndArrival);
        leaders = new RankedSet<>(byKeysAndArrival);
    }

    int size() {
        return rows.size();
    }

    Entry get(int position) {
        return rows.get(position);
    }

    /** How many rows stand before this one, which may have been removed. */
    int positionOf(Entry entry) {
        return rows.positionOf(entry);
    }

    /** As {@link #positionOf}, counting the row itself if it is there. */
    int positionAfter(Entry entry) {
        return rows.positionOf(new Entry(entry.slot, entry.arrival + 1));
    }

    /** Adds the newest row. */
    void add(Entry entry) {
        if (rank == Rank.DENSE_RANK && !isPeer(positionOf(entry) - 1, entry)) {
            leaders.add(entry);
        }
        rows.add(entry);
    }

    void remove(Entry entry) {
        rows.remove(entry);
        if (leaders.remove(entry) && isPeer(positionOf(entry), entry)) {
            leaders.add(get(positionOf(entry)));
        }
    }

    private boolean isPeer(int position, Entry entry) {
        return position >= 0 && position < size() && byKeys.compare(get(position), entry) == 0;
    }

    long rankAt(int position) {
        if (rank == Rank.ROW_NUMBER) {
            return position + 1L;
        }
        Entry entry = get(position);
        return 1L + (rank == Rank.RANK ? rows : leaders).countWhile(other -> byKeys.compare(other, entry) < 0);
    }

    /** Whether a row after all of these would have a greater rank than this. */
    boolean reaches(long lastRank) {
        return (rank == Rank.DENSE_RANK ? leaders : rows).size() >= lastRank;
    }

    /** How many rows have at most this rank. */
    int countThrough(long lastRank) {
        if (!reaches(lastRank)) {
            return size();
        } else if (rank == Rank.ROW_NUMBER || lastRank == 0) {
            return (int) lastRank;
        }
        Entry last = (rank == Rank.RANK ? rows : leaders).get((int) lastRank - 1);
        return rows.countWhile(other -> byKeys.compare(other, last) <= 0);
    }
}

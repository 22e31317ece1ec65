package io.felucca.runtime.share;

import io.felucca.runtime.calc.CostlyCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The work that a database's queries offer to one another, by keys that say what it is. Safe for many threads. */
public final class Shares {
    private final Map<Object, Cohort> cohorts = new HashMap<>();
    private final Map<Object, Memo> memos = new HashMap<>();

    synchronized void join(Object key, SharedOperator member) {
        Cohort cohort = cohorts.get(key);
        if (cohort == null || !member.join(cohort)) {
            cohort = new Cohort();
            cohorts.put(key, cohort);
            member.join(cohort);
        }
    }

    /** Forgets a cohort that nobody can join any more. */
    synchronized void tidy(Object key) {
        cohorts.computeIfPresent(key, (same, cohort) -> cohort.isOpen() ? cohort : null);
    }

    synchronized Memo joinMemo(Object key, CostlyCode code, long query) {
        Memo memo = memos.computeIfAbsent(key, absent -> new Memo(code.input()));
        memo.queries.add(query);
        return memo;
    }

    synchronized void leaveMemo(Object key, long query) {
        memos.computeIfPresent(key, (same, memo) -> {
            memo.queries.remove(Long.valueOf(query));
            return memo.queries.isEmpty() ? null : memo;
        });
    }

    /** The queries with which one that started now would share the work that has this key. */
    synchronized List<Long> offering(Object key) {
        Cohort cohort = cohorts.get(key);
        Memo memo = memos.get(key);
        if (cohort != null && cohort.isOpen()) {
            return cohort.queries();
        }
        return memo == null ? List.of() : List.copyOf(memo.queries);
    }
}

package io.felucca.runtime.route;

import io.felucca.api.Batch;
import io.felucca.api.Column;
import io.felucca.api.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for a batch of rows, the members whose tests they pass. A member tests some columns, each against a set of
 * values. The tests form a tree, equalities before ranges, in which members share the tests that they have in common. A
 * row visits only the branches whose tests it passes. Not thread-safe.
 *
 * <pre>
 * a: sym = 1 AND price > 5      sym ─┬─ 1 ── price ─┬─ > 5: a
 * b: sym = 1 AND price < 3           │              └─ < 3: b
 * c: sym IN (1, 2)                   └─ 1, 2: c
 * </pre>
 */
final class PredicateIndex<M> {
    /** Rows, in order, that pass the tests of these members. */
    @SuppressWarnings("ArrayRecordComponent") // Matches are never compared.
    record Match<M>(Collection<M> members, int[] rows) {}

    private record Test(int column, ValueSet values) {}

    private static final Comparator<Test> EQUALITIES_FIRST =
            Comparator.comparing((Test test) -> !test.values().isPoints()).thenComparingInt(Test::column);

    private final Branch<M> root = new Branch<>(0, ValueSet.NONE);
    private long lastId;

    /** The tests are by column. One past a row's last column is its time. */
    void add(M member, Map<Integer, ValueSet> tests) {
        Branch<M> branch = root;
        for (Test test : inOrder(tests)) {
            Fork<M> fork = branch.forks.computeIfAbsent(test.column(), column -> new Fork<>());
            branch = fork.find(test.values());
            if (branch == null) {
                branch = new Branch<>(++lastId, test.values());
                fork.add(branch);
            }
        }
        branch.members.add(member);
    }

    /** Removes a member, given the tests that it was added with. */
    void remove(M member, Map<Integer, ValueSet> tests) {
        remove(root, member, inOrder(tests));
    }

    private void remove(Branch<M> branch, M member, List<Test> tests) {
        if (tests.isEmpty()) {
            branch.members.remove(member);
            return;
        }
        Test test = tests.get(0);
        Fork<M> fork = Objects.requireNonNull(branch.forks.get(test.column()));
        Branch<M> next = Objects.requireNonNull(fork.find(test.values()));
        remove(next, member, tests.subList(1, tests.size()));
        if (next.isUnused()) {
            fork.remove(next);
        }
        if (fork.isEmpty()) {
            branch.forks.remove(test.column());
        }
    }

    private static List<Test> inOrder(Map<Integer, ValueSet> tests) {
        return tests.entrySet().stream()
                .map(test -> new Test(test.getKey(), test.getValue()))
                .sorted(EQUALITIES_FIRST)
                .toList();
    }

    /**
     * The matches, valid until the index next changes; or null if rows would reach branches more than {@code most}
     * times in all.
     */
    @Nullable
    List<Match<M>> match(Batch batch, long most) {
        int[] all = new int[batch.size()];
        Arrays.setAll(all, row -> row);
        List<Branch<M>> reached = new ArrayList<>(all.length == 0 ? List.of() : List.of(root));
        List<Match<M>> matches = new ArrayList<>();
        long left = most;
        for (int next = 0; next < reached.size(); next++) {
            Branch<M> branch = reached.get(next);
            int[] rows = next == 0 ? all : branch.takeRows();
            if (!branch.members.isEmpty()) {
                matches.add(new Match<>(branch.members, rows));
            }
            for (Map.Entry<Integer, Fork<M>> fork : branch.forks.entrySet()) {
                left -= fork.getValue().deal(column(batch, fork.getKey()), rows, left, reached);
            }
        }
        return left < 0 ? null : matches;
    }

    private static Column column(Batch batch, int index) {
        return index < batch.width() ? batch.column(index) : new Column(Type.TIMESTAMP, batch.times());
    }
}

package io.felucca.sql.pattern;

import io.felucca.planner.rel.RowPattern;
import io.felucca.runtime.pattern.Automaton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes the {@link Automaton} of a pattern. It first builds a graph with forks, and then lists for each variable the
 * variables that a backtracking search would try after it, in that order.
 *
 * <p>As the standard says, a quantifier whose lower bound is met stops at a repetition that took no row.
 */
final class AutomatonBuilder {
    private enum Kind {
        ROW,
        /** Goes to {@code next} by preference, and else to {@code other}. */
        FORK,
        /** Starts a repetition. */
        ENTER,
        /** Ends a repetition: goes to {@code next} if it took a row, and else to {@code other}. */
        LEAVE,
        ACCEPT
    }

    private static final class Node {
        final Kind kind;
        int state = Automaton.ACCEPT;
        Node next = this;
        Node other = this;

        Node(Kind kind) {
            this.kind = kind;
        }
    }

    /** A node, reached inside so many repetitions that have taken no row yet. */
    private record Reached(Node node, int empty) {}

    private final List<Node> rows = new ArrayList<>();
    private final List<Integer> variables = new ArrayList<>();

    private AutomatonBuilder() {}

    static Automaton of(RowPattern pattern) {
        AutomatonBuilder builder = new AutomatonBuilder();
        Node start = builder.graph(pattern, new Node(Kind.ACCEPT));
        return new Automaton(
                List.copyOf(builder.variables),
                statesFrom(start),
                builder.rows.stream().map(row -> statesFrom(row.next)).toList());
    }

    /** The first node of a pattern, after which comes {@code then}. */
    private Node graph(RowPattern pattern, Node then) {
        if (pattern instanceof RowPattern.Variable variable) {
            Node row = node(Kind.ROW, then, then);
            row.state = rows.size();
            rows.add(row);
            variables.add(variable.number());
            return row;
        } else if (pattern instanceof RowPattern.Sequence sequence) {
            Node first = then;
            for (int i = sequence.parts().size() - 1; i >= 0; i--) {
                first = graph(sequence.parts().get(i), first);
            }
            return first;
        } else if (pattern instanceof RowPattern.Choice choice) {
            Node first = graph(choice.choices().get(choice.choices().size() - 1), then);
            for (int i = choice.choices().size() - 2; i >= 0; i--) {
                first = node(Kind.FORK, graph(choice.choices().get(i), then), first);
            }
            return first;
        }
        return repeat((RowPattern.Repeat) pattern, then);
    }

    private Node repeat(RowPattern.Repeat repeat, Node then) {
        boolean unbounded = repeat.most() == RowPattern.Repeat.UNBOUNDED;
        int copies = unbounded ? Math.max(1, repeat.least()) : repeat.most();
        Node first = then;
        for (int copy = copies; copy >= 1; copy--) {
            if (copy < repeat.least()) {
                first = graph(repeat.body(), first);
                continue;
            }
            Node leave = node(Kind.LEAVE, first, then);
            Node enter = node(Kind.ENTER, graph(repeat.body(), leave), then);
            Node optional = repeat.reluctant() ? node(Kind.FORK, then, enter) : node(Kind.FORK, enter, then);
            if (unbounded) {
                leave.next = optional;
            }
            first = copy > repeat.least() ? optional : enter;
        }
        return first;
    }

    private static Node node(Kind kind, Node next, Node other) {
        Node node = new Node(kind);
        node.next = next;
        node.other = other;
        return node;
    }

    /** Nothing is listed after the end of the match, since that never fails. */
    private static List<Integer> statesFrom(Node from) {
        Set<Integer> states = new LinkedHashSet<>();
        Set<Reached> seen = new HashSet<>();
        Deque<Reached> stack = new ArrayDeque<>(List.of(new Reached(from, 0)));
        while (!stack.isEmpty() && !states.contains(Automaton.ACCEPT)) {
            Reached reached = stack.pop();
            Node node = reached.node();
            int empty = reached.empty();
            if (!seen.add(reached)) {
                continue;
            }
            switch (node.kind) {
                case ROW, ACCEPT -> states.add(node.state);
                case ENTER -> stack.push(new Reached(node.next, empty + 1));
                case LEAVE -> stack.push(empty == 0 ? new Reached(node.next, 0) : new Reached(node.other, empty - 1));
                case FORK -> {
                    stack.push(new Reached(node.other, empty));
                    stack.push(new Reached(node.next, empty));
                }
            }
        }
        return List.copyOf(states);
    }
}

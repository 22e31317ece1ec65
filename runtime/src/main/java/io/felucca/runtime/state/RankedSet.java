package io.felucca.runtime.state;

import java.util.Comparator;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Sorted elements that can also be reached by their position, all in logarithmic time. It is a tree that is balanced by
 * the sizes of its subtrees. Elements that compare as equal may repeat.
 */
public final class RankedSet<T> {
    /** The heap that the tree takes for one element. */
    public static final int NODE_BYTES = 32;

    // With these two ratios, one single or double rotation restores the balance after one change.
    private static final int MOST_IMBALANCE = 3;
    private static final int DOUBLE_ROTATION = 2;

    private static final class Node<T> {
        T element;
        int size = 1;

        @Nullable
        Node<T> left;

        @Nullable
        Node<T> right;

        Node(T element) {
            this.element = element;
        }
    }

    private final Comparator<? super T> order;
    private @Nullable Node<T> root;

    public RankedSet(Comparator<? super T> order) {
        this.order = order;
    }

    public Comparator<? super T> order() {
        return order;
    }

    public int size() {
        return size(root);
    }

    /** The element at a position from 0. */
    public T get(int position) {
        Node<T> node = Objects.requireNonNull(root);
        int rest = position;
        for (int before = size(node.left); rest != before; before = size(node.left)) {
            node = Objects.requireNonNull(rest < before ? node.left : node.right);
            rest -= rest < before ? 0 : before + 1;
        }
        return node.element;
    }

    /** How many elements pass a test that holds up to some position, and for none after it. */
    public int countWhile(Predicate<? super T> test) {
        int count = 0;
        for (Node<T> node = root; node != null; ) {
            if (test.test(node.element)) {
                count += size(node.left) + 1;
                node = node.right;
            } else {
                node = node.left;
            }
        }
        return count;
    }

    /** How many elements are less than this one, which need not be in the set. */
    public int positionOf(T element) {
        return countWhile(other -> order.compare(other, element) < 0);
    }

    /** Adds an element after those that equal it. */
    public void add(T element) {
        root = add(root, element);
    }

    /** Removes one equal element, and says whether there was any. */
    public boolean remove(T element) {
        int before = size();
        root = remove(root, element);
        return size() < before;
    }

    /** Visits the elements in order. */
    public void forEach(Consumer<? super T> action) {
        forEach(root, action);
    }

    private void forEach(@Nullable Node<T> node, Consumer<? super T> action) {
        if (node != null) {
            forEach(node.left, action);
            action.accept(node.element);
            forEach(node.right, action);
        }
    }

    private Node<T> add(@Nullable Node<T> node, T element) {
        if (node == null) {
            return new Node<>(element);
        } else if (order.compare(element, node.element) < 0) {
            node.left = add(node.left, element);
        } else {
            node.right = add(node.right, element);
        }
        return balance(node);
    }

    private @Nullable Node<T> remove(@Nullable Node<T> node, T element) {
        if (node == null) {
            return null;
        }
        int side = order.compare(element, node.element);
        if (side < 0) {
            node.left = remove(node.left, element);
        } else if (side > 0) {
            node.right = remove(node.right, element);
        } else if (node.right == null) {
            return node.left;
        } else {
            node.right = moveLeast(node.right, node);
        }
        return balance(node);
    }

    /** Takes a subtree's least element out, and puts it in {@code target}. */
    private @Nullable Node<T> moveLeast(Node<T> node, Node<T> target) {
        if (node.left == null) {
            target.element = node.element;
            return node.right;
        }
        node.left = moveLeast(node.left, target);
        return balance(node);
    }

    private Node<T> balance(Node<T> node) {
        Node<T> left = node.left;
        Node<T> right = node.right;
        if (right != null && weight(right) > MOST_IMBALANCE * weight(left)) {
            node.right = weight(right.left) < DOUBLE_ROTATION * weight(right.right) ? right : liftLeft(right);
            return liftRight(node);
        } else if (left != null && weight(left) > MOST_IMBALANCE * weight(right)) {
            node.left = weight(left.right) < DOUBLE_ROTATION * weight(left.left) ? left : liftRight(left);
            return liftLeft(node);
        }
        return resized(node);
    }

    private Node<T> liftLeft(Node<T> node) {
        Node<T> top = Objects.requireNonNull(node.left);
        node.left = top.right;
        top.right = resized(node);
        return resized(top);
    }

    private Node<T> liftRight(Node<T> node) {
        Node<T> top = Objects.requireNonNull(node.right);
        node.right = top.left;
        top.left = resized(node);
        return resized(top);
    }

    private Node<T> resized(Node<T> node) {
        node.size = size(node.left) + 1 + size(node.right);
        return node;
    }

    private long weight(@Nullable Node<T> node) {
        return size(node) + 1L;
    }

    private int size(@Nullable Node<T> node) {
        return node == null ? 0 : node.size;
    }
}

package io.felucca.api;

import java.io.Serializable;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A value of a plug-in's type, such as an image: its bytes, and whatever has been derived from them. One handle is
 * shared by every query that sees the value, so each derivation runs once. Safe for many threads.
 */
public final class Encoded implements Serializable {
    private static final long serialVersionUID = 1;

    private final Bytes bytes;
    private transient @Nullable IdentityHashMap<Derivation<?>, Object> derived;

    /** Something computed from a value's bytes alone, such as an image's features. Instances are constants. */
    public interface Derivation<T> {
        T derive(Encoded value);
    }

    public Encoded(Bytes bytes) {
        this.bytes = bytes;
    }

    public Bytes bytes() {
        return bytes;
    }

    /** The result of the derivation, which is computed on the first call and then kept. */
    @SuppressWarnings("unchecked") // Each entry was put by the derivation that is its key.
    public synchronized <T> T get(Derivation<T> derivation) {
        if (derived == null) {
            derived = new IdentityHashMap<>(2);
        }
        Object known = derived.get(derivation);
        if (known != null) {
            return (T) known;
        }
        T result = derivation.derive(this);
        derived.put(derivation, result);
        return result;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Encoded that && bytes.equals(that.bytes);
    }

    @Override
    public int hashCode() {
        return bytes.hashCode();
    }

    @Override
    public String toString() {
        return "<" + bytes.length() + " bytes>";
    }
}

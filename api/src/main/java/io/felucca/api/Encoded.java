package io.felucca.api;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A value of a plug-in's type, such as an image: its bytes, and whatever has been derived from them. One handle is
 * shared by every query that sees the value, so each derivation runs once. Safe for many threads.
 */
public final class Encoded implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int HASH_TAG = ByteBuffer.wrap(Deferred.HASH_TAG.getBytes(StandardCharsets.US_ASCII))
            .getInt();

    private final @Nullable Bytes bytes;
    private final transient @Nullable Deferred deferred;
    private transient int hash;
    private transient volatile @Nullable Derived derived;

    /** Something computed from a value's bytes alone, such as an image's features. Instances are constants. */
    public interface Derivation<T> {
        T derive(Encoded value);
    }

    /**
     * A value in another form than its bytes, such as a frame's pixels, for when the bytes are costly to make and
     * seldom wanted. It equals a value that has those bytes. Its methods are called from many threads, and always give
     * the same answers.
     */
    public interface Deferred {
        /** Within the first 64 of the bytes stand these four letters, and then the {@link #hash}, high byte first. */
        String HASH_TAG = "feID";

        /** Makes the bytes. The engine does not keep them. */
        Bytes bytes();

        /** A bound on the number of bytes. */
        long lengthAtMost();

        /** The heap that this keeps alive. */
        long footprint();

        /** The value's hash code, which the bytes carry after {@link #HASH_TAG}, so that hashing need not make them. */
        int hash();

        /** Feeds a digest with something that only values with these bytes would feed it. */
        default void digest(MessageDigest digest) {
            digest.update(bytes().array());
        }

        /** Whether the other would make the same bytes. */
        default boolean isSame(Deferred other) {
            return bytes().equals(other.bytes());
        }
    }

    public Encoded(Bytes bytes) {
        this.bytes = bytes;
        this.deferred = null;
    }

    public Encoded(Deferred deferred) {
        this.bytes = null;
        this.deferred = deferred;
    }

    /** The bytes, which a deferred value has to make. */
    public Bytes bytes() {
        return deferred != null ? deferred.bytes() : Objects.requireNonNull(bytes);
    }

    /** The form that this was made in, or null if it was made of bytes. */
    public @Nullable Deferred deferred() {
        return deferred;
    }

    /** The result of the derivation, which is computed on the first call and then kept. It holds up no other one. */
    @SuppressWarnings("unchecked") // Each result was put by the derivation that is its key.
    public <T> T get(Derivation<T> derivation) {
        Derived known = place(derivation);
        Object result = known.result;
        if (result == null) {
            synchronized (known) {
                result = known.result;
                if (result == null) {
                    result = derivation.derive(this);
                    known.result = result;
                }
            }
        }
        return (T) result;
    }

    private Derived place(Derivation<?> derivation) {
        for (Derived known = derived; known != null; known = known.next) {
            if (known.derivation == derivation) {
                return known;
            }
        }
        synchronized (this) {
            Derived known = derived;
            while (known != null && known.derivation != derivation) {
                known = known.next;
            }
            if (known == null) {
                known = new Derived(derivation, derived);
                derived = known;
            }
            return known;
        }
    }

    /** A link in the short list of what has been asked of this value. */
    private static final class Derived {
        private final Derivation<?> derivation;
        private final @Nullable Derived next;
        private volatile @Nullable Object result;

        Derived(Derivation<?> derivation, @Nullable Derived next) {
            this.derivation = derivation;
            this.next = next;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (this == other) {
            return true;
        }
        if (!(other instanceof Encoded that)) {
            return false;
        }
        if (deferred == null && that.deferred == null) {
            return bytes().equals(that.bytes());
        }
        return hashCode() == that.hashCode()
                && ((deferred != null && that.deferred != null)
                        ? deferred.isSame(that.deferred)
                        : bytes().equals(that.bytes()));
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = deferred != null ? deferred.hash() : hashOf(bytes());
        }
        return hash;
    }

    private static int hashOf(Bytes bytes) {
        ByteBuffer data = ByteBuffer.wrap(bytes.array());
        for (int at = 0; at + 8 <= Math.min(bytes.length(), 64); at++) {
            if (data.getInt(at) == HASH_TAG) {
                return data.getInt(at + 4);
            }
        }
        return bytes.hashCode();
    }

    private Object writeReplace() {
        return deferred == null ? this : new Encoded(bytes());
    }

    @Override
    public String toString() {
        return "<" + bytes().length() + " bytes>";
    }
}

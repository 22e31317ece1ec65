package io.felucca.runtime.costly;

import io.felucca.api.Bytes;
import io.felucca.api.Encoded;
import io.felucca.spi.Routine;
import io.felucca.value.Footprint;
import java.lang.ref.WeakReference;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a call's result depends on. It keeps no media value alive: one stands here as its SHA-256 digest, or as its
 * handle's identity if the call would not repay the digest's millisecond.
 *
 * @param settings those that a function can see
 */
record CallKey(Routine function, Object settings, List<@Nullable Object> arguments) {
    private static final double WORTH_A_DIGEST_NANOS = 10_000_000;
    private static final Encoded.Derivation<Bytes> DIGEST = CallKey::digest;

    static CallKey of(Routine function, Object settings, @Nullable Object[] arguments) {
        return new CallKey(
                function, settings, names(Arrays.asList(arguments), function.cost() >= WORTH_A_DIGEST_NANOS));
    }

    long bytes() {
        return Footprint.of(arguments);
    }

    private static List<@Nullable Object> names(List<?> values, boolean byContent) {
        List<@Nullable Object> names = new ArrayList<>(values.size());
        for (Object value : values) {
            if (value instanceof Encoded encoded) {
                names.add(byContent ? encoded.get(DIGEST) : new Handle(encoded));
            } else {
                names.add(value instanceof List<?> array ? names(array, byContent) : value);
            }
        }
        return names;
    }

    private static Bytes digest(Encoded value) {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
        Encoded.Deferred deferred = value.deferred();
        digest.update((byte) (deferred == null ? 0 : 1));
        if (deferred == null) {
            digest.update(value.bytes().array());
        } else {
            deferred.digest(digest);
        }
        return Bytes.wrap(digest.digest());
    }

    private static final class Handle extends WeakReference<Encoded> {
        private final int hash;

        Handle(Encoded value) {
            super(value);
            hash = System.identityHashCode(value);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Encoded value = get();
            return this == other || (value != null && other instanceof Handle that && that.refersTo(value));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}

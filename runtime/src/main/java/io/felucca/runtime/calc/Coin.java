package io.felucca.runtime.calc;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A biased coin, whose n-th toss depends on its seed and on n alone. */
public record Coin(double chance, long seed) {
    /** A coin with the given seed, or with one of its own. */
    public static Coin of(double chance, @Nullable Long seed) {
        return new Coin(chance, seed != null ? seed : new SplittableRandom().nextLong());
    }

    /** Whether toss number {@code n} comes up heads. */
    public boolean wins(long n) {
        // The finalizer of the 64-bit MurmurHash3, which spreads any change over all bits.
        long bits = mix(mix(seed) + (n + 1) * 0x9E3779B97F4A7C15L);
        return (bits >>> 11) * 0x1p-53 < chance;
    }

    private static long mix(long value) {
        long bits = (value ^ (value >>> 33)) * 0xFF51AFD7ED558CCDL;
        bits = (bits ^ (bits >>> 33)) * 0xC4CEB9FE1A85EC53L;
        return bits ^ (bits >>> 33);
    }
}

package dev.interlock.shm;

/** Hashes of 16-byte keys. */
public final class Hash {
    private Hash() {}

    /** Mixes every bit of two words into every bit. It decides who masters a key, so it is part of the protocol. */
    public static long of(long high, long low) {
        long mixed = fold(high ^ 0x2D358DCCAA6C78A5L, 0x9E3779B97F4A7C15L);
        return fold(fold(mixed + low, 0xD6E8FEB86659FD93L), 0xBF58476D1CE4E5B9L);
    }

    /** A quicker hash, whose products are independent of each other. A lookup waits for it before its first load. */
    static int forIndex(long high, long low) {
        long mixed = wideProduct(high, 0x9FB21C651E98DF25L) ^ wideProduct(low, 0xC2B2AE3D27D4EB4FL);
        return (int) (mixed ^ (mixed >>> 32));
    }

    private static long wideProduct(long word, long multiplier) {
        return (word * multiplier) ^ Math.multiplyHigh(word, multiplier);
    }

    /** Each step can be undone, so keys that differ in just one word never collide. */
    private static long fold(long word, long multiplier) {
        long mixed = word * multiplier;
        return mixed ^ (mixed >>> 32);
    }
}

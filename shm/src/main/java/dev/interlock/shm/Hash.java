package dev.interlock.shm;

/** The one hash of 16-byte keys. It decides which node masters a key, so changing it changes the protocol. */
public final class Hash {
    private Hash() {}

    /** Mixes two words so that every bit of the result depends on every bit of both. */
    public static long of(long high, long low) {
        long mixed = fold(high ^ 0x2D358DCCAA6C78A5L, 0x9E3779B97F4A7C15L);
        return fold(fold(mixed + low, 0xD6E8FEB86659FD93L), 0xBF58476D1CE4E5B9L);
    }

    /** Each step can be undone, so keys that differ in just one word never collide. */
    private static long fold(long word, long multiplier) {
        long mixed = word * multiplier;
        return mixed ^ (mixed >>> 32);
    }
}

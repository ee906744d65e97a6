package dev.interlock.node.mesh;

import dev.interlock.node.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The text that every node of a cluster knows, kept in {@code directory/secret}. */
final class Secret {
    static final int PROOF_BYTES = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final int MIN_BYTES = 32;
    private static final int MAX_BYTES = 4096;
    private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path file;
    private final SecretKeySpec key;

    private Secret(Path file, String text) {
        this.file = file;
        key = new SecretKeySpec(text.getBytes(StandardCharsets.ISO_8859_1), ALGORITHM);
    }

    /** Reads the secret, making one first if there is none. */
    static Secret load(Path directory) throws IOException {
        Path file = directory.resolve("secret");
        if (!Files.exists(file)) {
            DurableFiles.createIfAbsent(file, HexFormat.of().formatHex(randomBytes(MIN_BYTES)) + "\n");
        }
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")) {
            throw new StartException("other users have access to the secret " + file + "; run: chmod 600 " + file);
        }
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        // Latin-1 keeps every byte as it is, whatever the text's encoding.
        String text = new String(bytes, StandardCharsets.ISO_8859_1)
                .replaceFirst("^" + BYTE_ORDER_MARK, "")
                .strip();
        if (text.length() < MIN_BYTES || bytes.length > MAX_BYTES) {
            String fault = text.isEmpty() ? "empty" : bytes.length > MAX_BYTES ? "too long" : "too short";
            throw new StartException("the secret " + file + " is " + fault + ": it needs " + MIN_BYTES + " to "
                    + MAX_BYTES + " characters. Copy it from another node, or delete it to have a new one made");
        }
        return new Secret(file, text);
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    Path file() {
        return file;
    }

    /** What only someone who knows the secret can say about these bytes. */
    byte[] prove(byte[]... parts) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            for (byte[] part : parts) {
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }
}

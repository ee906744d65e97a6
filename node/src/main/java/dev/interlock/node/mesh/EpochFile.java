package dev.interlock.node.mesh;

import dev.interlock.node.StartException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The last epoch that a node served in. Epochs lead every SCN, so this keeps fencing tokens growing over restarts. */
final class EpochFile {
    /** An SCN has 19 bits for the epoch. */
    static final int MAX_EPOCH = (1 << 19) - 1;

    private static final int VERSION = 1;
    private static final int MAX_BYTES = 256;
    private static final Pattern HEADER = Pattern.compile("interlock-epoch (\\d{1,9})\\R");
    private static final Pattern BODY = Pattern.compile("(\\d{1,9})\\R");

    private final Path file;

    EpochFile(Path directory, int nodeId) {
        file = directory.resolve("epoch-" + nodeId);
    }

    /** The stored epoch, or 0 for a node that has never served. */
    int read() {
        String text;
        try (InputStream in = Files.newInputStream(file)) {
            text = new String(in.readNBytes(MAX_BYTES), StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException neverServed) {
            return 0;
        } catch (IOException e) {
            throw new StartException("can't read the epoch file " + file + ": " + e);
        }
        Matcher header = HEADER.matcher(text);
        int version = header.lookingAt() ? Integer.parseInt(header.group(1)) : 0;
        if (version > VERSION) {
            throw new StartException("the epoch file " + file + " has format " + version + ", and this release reads "
                    + VERSION + "; run the newer Interlock that wrote it");
        }
        Matcher body = BODY.matcher(version == VERSION ? text.substring(header.end()) : "");
        int epoch = body.matches() ? Integer.parseInt(body.group(1)) : -1;
        if (epoch < 0 || epoch > MAX_EPOCH) {
            throw new StartException("the epoch file " + file + " is corrupt; replace it with a copy of another"
                    + " node's. If every copy is lost, fencing tokens may repeat");
        }
        return epoch;
    }

    /** Stores and returns the epoch that follows {@code last}. */
    int advancePast(int last) throws IOException {
        if (last >= MAX_EPOCH) {
            throw new StartException("this cluster has used all " + MAX_EPOCH + " epochs. To begin again, delete "
                    + file + " and every other node's, and reset whatever remembers fencing tokens");
        }
        DurableFiles.replace(file, "interlock-epoch " + VERSION + "\n" + (last + 1) + "\n");
        return last + 1;
    }
}

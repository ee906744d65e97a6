package dev.interlock.bench.cluster;

import com.google.gson.Gson;

/** The kinds of line on a node process's standard output. Each is a tag, then JSON. */
enum Line {
    MESSAGE,
    LOG,
    FAILURE,
    /** A failure that may only be the echo of another process's. */
    STOPPED;

    static final Gson JSON = new Gson();

    private final String tag = "@" + name() + " ";

    String format(Object value) {
        return tag + JSON.toJson(value);
    }

    boolean matches(String line) {
        return line.startsWith(tag);
    }

    <T> T parse(String line, Class<T> type) {
        return JSON.fromJson(line.substring(tag.length()), type);
    }
}

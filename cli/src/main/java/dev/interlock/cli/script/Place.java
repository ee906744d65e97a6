package dev.interlock.cli.script;

/** A line of a file, counted from 1. */
record Place(String file, int line) {
    IllegalArgumentException error(String problem) {
        return new IllegalArgumentException(this + ": " + problem);
    }

    @Override
    public String toString() {
        return file + ": line " + line;
    }
}

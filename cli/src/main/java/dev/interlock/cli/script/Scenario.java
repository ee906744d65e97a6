package dev.interlock.cli.script;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Steps that start with nothing held.
 *
 * @param name null for the steps before a file's first {@code scenario} line
 */
record Scenario(@Nullable String name, List<Step> steps) {}

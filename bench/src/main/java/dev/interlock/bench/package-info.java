/**
 * Benchmarks between node processes. Node 1 drives a {@link dev.interlock.bench.Case} and the others respond. Beside its
 * node, each process has bare channels of the same transport, which carry the baselines and the harness's own commands.
 */
package dev.interlock.bench;

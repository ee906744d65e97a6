/** Benchmarks within one process, which {@code ./interlock jmh} runs. */
package dev.interlock.bench.jmh;

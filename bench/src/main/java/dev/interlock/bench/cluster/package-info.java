/** Runs a cluster of node processes on this host, for the demo and the benchmarks. */
package dev.interlock.bench.cluster;

/** Plays lock scenarios on a cluster, one settled step at a time, through the public API alone. */
package dev.interlock.cli.script;

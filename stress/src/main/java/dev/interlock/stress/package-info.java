/**
 * jcstress tests of the words that sessions and lanes change without a lock. The simulator has one thread, so it can't
 * see these races. Every outcome that a test doesn't list is forbidden.
 */
package dev.interlock.stress;

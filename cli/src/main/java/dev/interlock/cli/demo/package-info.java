/** A small bank, whose tellers on every node share the accounts through locks and blocks. */
package dev.interlock.cli.demo;

package dev.interlock.engine.messaging;

import dev.interlock.engine.core.Counters;
import dev.interlock.engine.core.NodeContext;

/** What a protocol is given in order to run in one lane. */
public record LaneContext(NodeContext node, int index, Outbox out, Counters counters) {}

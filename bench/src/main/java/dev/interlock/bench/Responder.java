package dev.interlock.bench;

import dev.interlock.bench.Wire.Verb;

/** Answers the driver, in every process but its own. */
final class Responder {
    private final Wire wire;
    private final Gauges gauges;
    private final Case served;
    private boolean spinning;

    Responder(Rig rig, Case served) {
        this.wire = rig.wire;
        this.gauges = rig.gauges;
        this.served = served;
    }

    /** Runs until the process ends. */
    void run() {
        while (true) {
            step();
        }
    }

    /** A method of its own is compiled once and early, where an endless loop would be replaced on the stack. */
    private void step() {
        if (wire.take()) {
            answer(wire.verb(), wire.value());
            if (!wire.hasUnread()) {
                wire.flush();
            }
        } else if (!spinning) {
            served.idle();
        }
    }

    private void answer(Verb verb, long value) {
        switch (verb) {
            case ECHO -> wire.send(verb, value);
            case BLOCK -> wire.sendBlock((int) value);
            case SERVE -> wire.send(verb, served.serve(value));
            case GAUGE -> wire.send(verb, gauges.read((int) value));
            case BASELINE, CASE -> {
                spinning = verb == Verb.BASELINE;
                wire.send(verb, value);
            }
        }
    }
}

package dev.interlock.node.mesh;

import java.io.IOException;

/** The other end is an Interlock node, or claims to be, but not one that this node can form a cluster with. */
final class Disagreement extends IOException {
    private static final long serialVersionUID = 1;

    private final transient Greeting greeting;
    private final boolean authenticated;

    Disagreement(Greeting greeting, boolean authenticated, String reason) {
        super(reason);
        this.greeting = greeting;
        this.authenticated = authenticated;
    }

    /** What the other end said about itself. */
    Greeting greeting() {
        return greeting;
    }

    /** Whether it proved the secret first. */
    boolean authenticated() {
        return authenticated;
    }
}

package dev.interlock.testkit.simulation.soak;

/** A broken promise, and the class that noticed it. */
final class Violation extends AssertionError {
    private static final long serialVersionUID = 1;

    final Class<?> checker;

    Violation(Class<?> checker, String what) {
        super(checker.getSimpleName() + ": " + what);
        this.checker = checker;
    }
}

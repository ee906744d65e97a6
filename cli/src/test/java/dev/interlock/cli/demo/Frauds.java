package dev.interlock.cli.demo;

/** Nodes that plant faults in the books. */
public final class Frauds {
    private Frauds() {}

    /** Makes money out of nothing. */
    public static final class WrongTotal extends DemoNode {
        @Override
        void open(Accounts accounts) {
            super.open(accounts);
            accounts.add(7, 1);
        }
    }

    /** Leaves the blocks a whole transfer away from the records, as a lost one would. Every sum is still right. */
    public static final class UnrecordedTransfer extends DemoNode {
        @Override
        void open(Accounts accounts) {
            super.open(accounts);
            accounts.transfer(Accounts.of(7, 0), Accounts.of(7, 1), 1);
        }
    }
}

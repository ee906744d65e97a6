import org.jspecify.annotations.NullMarked;

/** The simulator, and a contract test for each plug-in interface. */
@NullMarked
module dev.interlock.testkit {
    requires transitive dev.interlock.engine;
    requires transitive org.junit.jupiter.api;
    requires jdk.management;
    requires org.assertj.core;

    exports dev.interlock.testkit;
    exports dev.interlock.testkit.simulation;
}

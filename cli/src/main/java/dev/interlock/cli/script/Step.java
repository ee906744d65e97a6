package dev.interlock.cli.script;

import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;

/** One line of a scenario. Its {@code toString} is the line as a recording spells it, with no outcome. */
sealed interface Step {
    Place place();

    /** A session asks for a lock, or gives one back. */
    record OnLock(Place place, char session, Verb verb, String resourceName, Resource resource, LockMode mode)
            implements Step {
        @Override
        public String toString() {
            return session + " " + verb + " " + resourceName + " " + mode;
        }
    }

    /** A session does something that names no lock. */
    record OnSession(Place place, char session, Verb verb) implements Step {
        @Override
        public String toString() {
            return session + " " + verb;
        }
    }

    /** Every session releases everything, as soon as it isn't waiting. */
    record Drain(Place place) implements Step {
        @Override
        public String toString() {
            return "drain";
        }
    }
}

package dev.interlock.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ResourceTest {
    @Test
    void printsItsFieldsUnsigned() {
        assertThat(Resource.relation(-2, -1)).hasToString("relation 4294967295 of database 4294967294");
        assertThat(new Resource().setObject(1, 2, -1, 65_535).onThisNodeOnly())
                .hasToString("node-local object 4294967295.65535 of class 2 of database 1");
    }
}

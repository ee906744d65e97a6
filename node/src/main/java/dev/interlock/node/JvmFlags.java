package dev.interlock.node;

import dev.interlock.ffm.libc.LibC;
import dev.interlock.shm.Region;
import dev.interlock.verbs.VerbsTransport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.UnsafeApi;

/** Checks the JVM's flags. It names classes without initialising them, since that is what fails without the flags. */
final class JvmFlags {
    private static final String UNSAFE_PACKAGE = "jdk.internal.misc";

    private JvmFlags() {}

    /** Throws a {@link StartException} with the exact flags that are missing, if any. */
    static void require() {
        List<String> missing = new ArrayList<>();
        Module agrona = UnsafeApi.class.getModule();
        if (!Object.class.getModule().isExported(UNSAFE_PACKAGE, agrona)) {
            missing.add("--add-opens java.base/" + UNSAFE_PACKAGE + "=" + nameInFlag(agrona));
        }
        String denied = Stream.of(LibC.class, Region.class, VerbsTransport.class)
                .map(Class::getModule)
                .filter(module -> !module.isNativeAccessEnabled())
                .map(JvmFlags::nameInFlag)
                .distinct()
                .collect(Collectors.joining(","));
        if (!denied.isEmpty()) {
            missing.add("--enable-native-access=" + denied);
        }
        if (!missing.isEmpty()) {
            throw new StartException("Interlock needs this on the java command line: " + String.join(" ", missing));
        }
    }

    private static String nameInFlag(Module module) {
        return module.isNamed() ? module.getName() : "ALL-UNNAMED";
    }
}

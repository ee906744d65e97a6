package dev.interlock.cli;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Converts arguments, with errors that say what would be right. */
final class Arguments {
    private static final double MAX_SECONDS = 1_000_000;

    private Arguments() {}

    /** Finds a value by its {@code toString}. */
    static <T> ITypeConverter<T> oneOf(T[] values) {
        List<T> choices = Arrays.asList(values);
        return text -> choices.stream()
                .filter(choice -> choice.toString().equals(text))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of " + choices));
    }

    static Duration seconds(String text) {
        double seconds = text.matches("\\d*\\.?\\d+") ? Double.parseDouble(text) : 0;
        if (seconds <= 0 || seconds > MAX_SECONDS) {
            throw new TypeConversionException("'" + text + "' is not a number of seconds above 0, up to a million");
        }
        return Duration.ofNanos((long) Math.ceil(seconds * 1e9));
    }
}

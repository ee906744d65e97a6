package dev.interlock.cli.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.interlock.api.LockMode;
import dev.interlock.api.Resource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads scenarios. The first malformed line throws an {@link IllegalArgumentException} that names it. */
final class Parser {
    /** A byte order mark counts as space, since files that were joined have them in the middle too. */
    private static final Pattern SPACE = Pattern.compile("[\\s\\uFEFF]+", Pattern.UNICODE_CHARACTER_CLASS);

    private static final Pattern COMMENT = Pattern.compile("(^| )#.*");
    private static final Pattern OUTCOME = Pattern.compile("=>.*");
    private static final Pattern SESSION = Pattern.compile("[A-Z]");
    private static final Pattern RESOURCE = Pattern.compile("t[0-9]+|a-?[0-9]+");
    private static final String SCENARIO = "scenario";

    private Parser() {}

    static List<Scenario> read(Path file) throws IOException {
        // Unlike Files, this says why it can't open one.
        try (InputStream bytes = new FileInputStream(file.toFile())) {
            return parse(file.toString(), new String(bytes.readAllBytes(), UTF_8));
        }
    }

    static List<Scenario> parse(String file, String text) {
        List<Scenario> scenarios = new ArrayList<>();
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            Place place = new Place(file, i + 1);
            if (lines.get(i).indexOf(0) >= 0) {
                throw place.error("this is not UTF-8 text; save the file as UTF-8");
            }
            String spaced = SPACE.matcher(lines.get(i)).replaceAll(" ");
            String line = COMMENT.matcher(spaced).replaceFirst("").strip();
            String[] keywordAndName = line.split(" ", 2);
            if (keywordAndName[0].equalsIgnoreCase(SCENARIO)) {
                if (keywordAndName.length == 1) {
                    throw place.error("a scenario needs a name, as in 'scenario two-upgraders'");
                }
                scenarios.add(new Scenario(keywordAndName[1], new ArrayList<>()));
            } else if (!line.isEmpty()) {
                if (scenarios.isEmpty()) {
                    scenarios.add(new Scenario(null, new ArrayList<>()));
                }
                scenarios.getLast().steps().add(step(place, line));
            }
        }
        return scenarios;
    }

    private static Step step(Place place, String line) {
        String[] words = OUTCOME.matcher(line).replaceFirst("").strip().split(" ", -1);
        if (words[0].equalsIgnoreCase("drain")) {
            expect(place, words, "drain");
            return new Step.Drain(place);
        }
        if (!SESSION.matcher(words[0]).matches() || words.length == 1) {
            throw place.error(
                    "expected 'scenario NAME', 'drain', or a session from A to Z and a verb, not '" + line + "'");
        }
        char session = words[0].charAt(0);
        Verb verb = oneOf(place, "verb", words[1], Verb.values());
        if (!verb.namesLock()) {
            expect(place, words, session + " " + verb);
            return new Step.OnSession(place, session, verb);
        }
        expect(place, words, session + " " + verb + " RESOURCE MODE");
        String name = words[2].toLowerCase(Locale.ROOT);
        return new Step.OnLock(
                place, session, verb, name, resource(place, name), oneOf(place, "mode", words[3], LockMode.values()));
    }

    private static void expect(Place place, String[] words, String form) {
        if (words.length != form.split(" ", -1).length) {
            throw place.error("expected '" + form + "', not '" + String.join(" ", words) + "'");
        }
    }

    private static Resource resource(Place place, String name) {
        if (!RESOURCE.matcher(name).matches()) {
            throw place.error("'" + name + "' is not a resource; write tN for relation N, or aN for advisory key N");
        }
        String number = name.substring(1);
        try {
            return name.startsWith("t")
                    ? Resource.relation(0, Integer.parseUnsignedInt(number))
                    : Resource.advisory(Long.parseLong(number));
        } catch (NumberFormatException _) {
            throw place.error(
                    "'" + name + "' is out of range; a relation has 32 bits, and an advisory key 64 with a sign");
        }
    }

    private static <T> T oneOf(Place place, String kind, String word, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() ->
                        place.error("'" + word + "' is not a " + kind + "; use one of " + Arrays.toString(choices)));
    }
}

package dev.ordo.ops;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Commands from an {@code sh} block of a page, and the output that {@code #>} lines below them show.
 *
 * @param shown empty if the page shows none
 */
record ShellExample(String commands, String shown) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```$");
    private static final Pattern EXAMPLE = Pattern.compile("(?md)((?:^(?!#>).*\n)++)((?:^#>.*\n)*+)");

    static List<ShellExample> allIn(String markdown) {
        List<ShellExample> examples = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(markdown); block.find(); ) {
            EXAMPLE.matcher(block.group(1))
                    .results()
                    .forEach(example -> examples.add(
                            new ShellExample(example.group(1), example.group(2).replaceAll("(?m)^#>", ""))));
        }
        return examples;
    }

    boolean showsOutput() {
        return !shown.isEmpty();
    }

    /** An ellipsis stands for any text. White space does not count, so that a page may wrap a long line. */
    boolean shows(String output) {
        String pattern =
                Stream.of(squeeze(shown).split("…", -1)).map(Pattern::quote).collect(joining(".*"));
        return Pattern.compile(pattern, Pattern.DOTALL).matcher(squeeze(output)).matches();
    }

    private static String squeeze(String text) {
        return text.replaceAll("\\s+", "");
    }
}

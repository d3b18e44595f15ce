package dev.ahem.internal.labels;

import dev.ahem.AhemException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Audacity's label tracks: a start, an end and any text on each line. */
final class AudacityReader {
  private static final Pattern GAP = Pattern.compile("\\h*+;\\h*+|\\h++");
  private static final Pattern TWO_NUMBERS =
      Pattern.compile("-?[\\d.,:]++[\\h;]++-?\\d|-?\\d++\\.\\d++,\\d++\\.");

  private AudacityReader() {}

  /** Whether this is a label track rather than a transcript. */
  static boolean recognises(String text) {
    return text.lines().limit(30).anyMatch(line -> TWO_NUMBERS.matcher(line.strip()).lookingAt());
  }

  static List<Annotation> read(Path file, String text, Problems problems) {
    List<Annotation> annotations = new ArrayList<>();
    Track track = Track.of("", Track.Kind.UNKNOWN);
    TextFiles.eachLine(
        file,
        text,
        problems,
        (line, number) -> {
          if (line.startsWith("\\")) {
            return; // The frequency range of the label above.
          }
          String[] fields = GAP.split(line, 3);
          if (annotations.isEmpty() && !Character.isDigit(line.charAt(0)) && !recognises(line)) {
            problems.note(
                "%s: %s stands above the labels and was skipped"
                    .formatted(Problems.at(file, number), Problems.quote(line)));
            return;
          }
          if (fields.length < 2) {
            throw new AhemException("needs a start, an end and a label, with tabs between");
          }
          String label = fields.length > 2 ? fields[2] : "";
          if (label.contains("\t")) {
            throw new AhemException("has more than three columns; name them in a header");
          }
          int channel = Track.channelIn(label);
          annotations.add(
              new Annotation(
                  channel == 0 ? track : track.inChannel(channel),
                  Track.withoutChannel(label),
                  Times.seconds(fields[0]),
                  Times.seconds(fields[1]),
                  number));
        });
    return annotations;
  }
}

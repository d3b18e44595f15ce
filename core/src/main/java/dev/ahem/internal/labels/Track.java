package dev.ahem.internal.labels;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a run of annotations has in common. A text that the file does not give is empty.
 *
 * @param audio the recording's name as written; empty when the label file's own name stands for it
 * @param channel counted from 1, or 0 for all channels mixed
 */
public record Track(
    String audio, int channel, String tier, Kind kind, String speaker, String call, String split) {
  public static final int MAX_CHANNEL = 64;

  /** The tier of everything in a CTM file. */
  public static final String CTM = "ctm";

  private static final Pattern CHANNEL = Pattern.compile(" \\(channel ([1-9]\\d?)\\)$");

  /** What the annotations' texts are. */
  public enum Kind {
    /** Each is a class. */
    CLASSES,
    /** Running text, in which only known spellings are events. */
    WORDS,
    PHONES,
    /** The text of a whole recording, without times. */
    TRANSCRIPT,
    /** The format does not say; the corpus decides from the tier's name and texts. */
    UNKNOWN
  }

  public static Track of(String audio, Kind kind) {
    return new Track(audio, 0, "", kind, "", "", "");
  }

  /** A tier, whose name may end as Ahem marks channels. */
  static Track tier(String audio, String name, String speaker) {
    return new Track(audio, channelIn(name), withoutChannel(name), Kind.UNKNOWN, speaker, "", "");
  }

  static int channelIn(String text) {
    Matcher match = CHANNEL.matcher(text);
    return match.find() ? Integer.parseInt(match.group(1)) : 0;
  }

  static String withoutChannel(String text) {
    return CHANNEL.matcher(text).replaceFirst("");
  }

  Track inChannel(int number) {
    return new Track(audio, number, tier, kind, speaker, call, split);
  }
}

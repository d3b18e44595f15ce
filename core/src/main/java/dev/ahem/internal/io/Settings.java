package dev.ahem.internal.io;

import dev.ahem.AhemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Typed reading of named settings. A missing or unfit value is refused by its name. */
public record Settings(Map<String, String> values) {
  public String text(String key) {
    String value = values.get(key);
    if (value == null) {
      throw new AhemException("the setting " + key + " is missing");
    }
    return value;
  }

  public int integer(String key, int least, int most) {
    try {
      int value = Integer.parseInt(text(key));
      if (value >= least && value <= most) {
        return value;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number out of range.
    }
    throw unfit(key, "a whole number from " + least + " to " + most);
  }

  public double number(String key, int least, int most) {
    try {
      double value = Double.parseDouble(text(key));
      if (value >= least && value <= most) {
        return value;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number out of range.
    }
    throw unfit(key, "a number from " + least + " to " + most);
  }

  /** A number from 0 up to, but not including, 1. */
  public float share(String key) {
    float value = (float) number(key, 0, 1);
    if (value == 1) {
      throw unfit(key, "below 1");
    }
    return value;
  }

  public boolean flag(String key) {
    if (text(key).equalsIgnoreCase("true")) {
      return true;
    }
    if (text(key).equalsIgnoreCase("false")) {
      return false;
    }
    throw unfit(key, "true or false");
  }

  public <E extends Enum<E>> E choice(String key, Class<E> type) {
    List<String> words = new ArrayList<>();
    for (E choice : type.getEnumConstants()) {
      if (word(choice).equalsIgnoreCase(text(key))) {
        return choice;
      }
      words.add(word(choice));
    }
    throw unfit(key, "one of " + String.join(", ", words));
  }

  /** The settings whose names begin with the prefix, without it. */
  public Map<String, String> section(String prefix) {
    Map<String, String> section = new TreeMap<>();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      if (entry.getKey().startsWith(prefix)) {
        section.put(entry.getKey().substring(prefix.length()), entry.getValue());
      }
    }
    return section;
  }

  /** How a constant is spelled in a file: {@code CTC_A} is {@code ctc-a}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private AhemException unfit(String key, String expected) {
    return new AhemException(key + " must be " + expected + ", not '" + text(key) + "'");
  }
}

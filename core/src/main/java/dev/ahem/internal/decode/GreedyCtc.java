package dev.ahem.internal.decode;

import java.util.ArrayList;
import java.util.List;

/** The likeliest output of each frame, with repeats merged and blanks removed. */
public final class GreedyCtc {
  public static final int BLANK = 0;

  /** An output that was the likeliest from frame {@code first} up to {@code end}. */
  public record Token(int output, int first, int end, float peak) {}

  private GreedyCtc() {}

  public static List<Token> tokens(Posteriors posteriors) {
    List<Token> tokens = new ArrayList<>();
    int classes = posteriors.classes();
    int previous = BLANK;
    for (int t = 0; t < posteriors.frames(); t++) {
      int output = RunFinder.likeliest(posteriors.values(), t * classes, classes);
      if (output != BLANK) {
        float value = posteriors.get(t, output);
        Token run =
            output == previous ? tokens.remove(tokens.size() - 1) : new Token(output, t, t, value);
        tokens.add(new Token(output, run.first(), t + 1, Math.max(run.peak(), value)));
      }
      previous = output;
    }
    return tokens;
  }
}

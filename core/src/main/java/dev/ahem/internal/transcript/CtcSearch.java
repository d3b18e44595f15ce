package dev.ahem.internal.transcript;

import java.util.List;

/** Finds a likely label sequence in CTC posteriors, which may arrive in pieces. */
public interface CtcSearch {
  int MAX_BEAM = 10_000;

  /** A label, the frame that emitted it, and its posterior there. */
  record Spike(int label, int frame, double posterior) {}

  /** A beam of 1 is the greedy search; a wider one is prefix beam search. */
  static CtcSearch of(int classes, int beam) {
    return beam == 1 ? new GreedySearch(classes) : new PrefixBeamSearch(classes, beam);
  }

  static List<Spike> best(float[] logPosteriors, int frames, int classes, int beam) {
    CtcSearch search = of(classes, beam);
    for (int t = 0; t < frames; t++) {
      search.push(logPosteriors, t * classes);
    }
    return search.best();
  }

  /** Takes the next frame, whose blank is at {@code offset}. */
  void push(float[] logPosteriors, int offset);

  /** Of the frames so far. */
  List<Spike> best();
}

package dev.ahem.internal.transcript;

import static dev.ahem.internal.compute.CtcTargets.BLANK;

import java.util.ArrayList;
import java.util.List;

/** The best class of every frame, without repeats and blanks. */
final class GreedySearch implements CtcSearch {
  private final int classes;
  private final List<Spike> spikes = new ArrayList<>();
  private int previous = BLANK;
  private int frame;

  GreedySearch(int classes) {
    this.classes = classes;
  }

  @Override
  public void push(float[] logPosteriors, int offset) {
    int best = BLANK;
    for (int c = 1; c < classes; c++) {
      best = logPosteriors[offset + c] > logPosteriors[offset + best] ? c : best;
    }
    if (best != BLANK) {
      Spike spike = new Spike(best, frame, Math.exp(logPosteriors[offset + best]));
      if (best != previous) {
        spikes.add(spike);
      } else if (spike.posterior() > spikes.get(spikes.size() - 1).posterior()) {
        spikes.set(spikes.size() - 1, spike);
      }
    }
    previous = best;
    frame++;
  }

  @Override
  public List<Spike> best() {
    return List.copyOf(spikes);
  }
}

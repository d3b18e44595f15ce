package dev.ahem.internal.decode;

import org.jspecify.annotations.Nullable;

/**
 * Each spike of an event class is an event, and its peak is the score. A spike does not say how
 * long the event lasts, so it takes in the frames around it where its class leads the other labels.
 */
final class CtcEvents implements FrameSink {
  private static final double REACH_SECONDS = 2;

  private final FrameChoice choice;
  private final int classes;
  private final long reach;
  private final Segments segments;
  private @Nullable EventClass open;
  private long start;
  private long spikeEnd;
  private float peak;
  private int leader = GreedyCtc.BLANK;
  private long leadsSince;
  private long frame;

  CtcEvents(DecodingSettings settings, int classes, double step, Segments segments) {
    this.choice = new FrameChoice(settings, classes);
    this.classes = classes;
    this.reach = Math.round(REACH_SECONDS / step);
    this.segments = segments;
  }

  @Override
  public void accept(float[] rows, int first, int count) {
    for (int row = first; row < first + count; row++, frame++) {
      EventClass spike = choice.of(rows, row);
      int leading =
          spike != null ? spike.output() : FrameChoice.likeliest(rows, row * classes, 1, classes);
      if (leading != leader) {
        close(frame);
        leader = leading;
        leadsSince = frame;
      } else if (spike != null && spikeEnd < frame) {
        close((spikeEnd + frame) / 2);
      } else if (frame - spikeEnd >= reach) {
        close(frame);
      }
      if (spike != null) {
        if (open == null) {
          open = spike;
          start = Math.max(leadsSince, frame - reach);
          peak = 0;
        }
        peak = Math.max(peak, rows[row * classes + leading]);
        spikeEnd = frame + 1;
      } else if (open == null) {
        segments.nothingStartsBefore(Math.max(leadsSince, frame - reach));
      }
    }
  }

  private void close(long end) {
    if (open != null) {
      segments.add(open, start, end, peak);
      open = null;
      leadsSince = end;
    }
  }

  @Override
  public void finish() {
    close(frame);
    segments.flush();
  }
}

package dev.ahem.internal.decode;

import org.jspecify.annotations.Nullable;

/** A run of frames of one class is an event, and their mean probability is its score. */
final class FrameEvents implements FrameSink {
  private final FrameChoice choice;
  private final int classes;
  private final Segments segments;
  private @Nullable EventClass open;
  private long start;
  private double sum;
  private long frame;

  FrameEvents(DecodingSettings settings, int classes, Segments segments) {
    this.choice = new FrameChoice(settings, classes);
    this.classes = classes;
    this.segments = segments;
  }

  @Override
  public void accept(float[] rows, int first, int count) {
    for (int row = first; row < first + count; row++) {
      EventClass event = choice.of(rows, row);
      if (event == null || open == null || event.output() != open.output()) {
        closeRun();
        open = event;
      }
      frame++;
      if (event == null) {
        segments.nothingStartsBefore(frame);
      } else {
        sum += rows[row * classes + event.output()];
      }
    }
  }

  private void closeRun() {
    if (open != null) {
      segments.add(open, start, frame, sum / (frame - start));
    }
    start = frame;
    sum = 0;
  }

  @Override
  public void finish() {
    closeRun();
    segments.flush();
  }
}

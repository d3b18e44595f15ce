package dev.ahem.bench;

import dev.ahem.internal.compute.*;
import dev.ahem.reference.FilterbankReference;

/** Samples in, 20 cepstra of 40 bands out. */
final class MfccWorkload extends Workload {
  private static final FilterbankPlan PLAN = new FilterbankPlan(40, 20, false);
  private static final int CHECKED_FRAMES = 64;

  /** Conditioning, a real FFT at 2.5 N log2 N, the power, two weights a bin, and the DCT. */
  private static final double FLOPS_PER_FRAME =
      5 * 400 + 2.5 * 512 * 9 + 3 * 256 + 4 * 256 + 2 * 40 * 20;

  private final Ragged clips;
  private final Ragged frames;

  MfccWorkload(Backend backend, int count, int samples) {
    super(backend);
    clips = Ragged.uniform(count, samples);
    frames = FilterbankPlan.frames(clips);
  }

  @Override
  Runnable prepareAndCheck() {
    float[] audio = gaussian(clips.rows(), 0.1);
    Tensor samples = upload(audio);
    Tensor features = poisoned(Sizes.of(frames.rows(), PLAN.width()));
    Filterbank filterbank = backend.filterbank(PLAN);
    onClose(filterbank::close);
    Runnable call = () -> filterbank.compute(samples, clips, features);
    call.run();
    for (int row : spread(frames.rows(), CHECKED_FRAMES)) {
      int start =
          clips.offset(row / frames.longest()) + row % frames.longest() * FilterbankPlan.HOP;
      double[] expected = FilterbankReference.frame(PLAN, audio, start);
      require("frame " + row, features, row * PLAN.width(), expected, TOLERANCE);
    }
    return call;
  }

  @Override
  double bytes() {
    return Float.BYTES * (clips.rows() + (double) frames.rows() * PLAN.width());
  }

  @Override
  double flops() {
    return FLOPS_PER_FRAME * frames.rows();
  }
}

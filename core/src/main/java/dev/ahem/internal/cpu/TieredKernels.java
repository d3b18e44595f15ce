package dev.ahem.internal.cpu;

import java.lang.System.Logger.Level;

/**
 * Starts on the scalar kernels and moves to the vector ones when those are faster.
 *
 * <p>Until the JIT's last tier has compiled it, Vector API code is far slower than plain Java, and
 * compiling it takes longer than a short job does. So each family of kernels stays scalar until the
 * work done or announced would repay a {@link WarmUp}. That holds for the process, as compiled code
 * does.
 */
final class TieredKernels implements KernelChoice {
  private static final int JOB_PATIENCE_SECONDS = 4;
  private static final int BENCHMARK_PATIENCE_SECONDS = 20;
  private static final boolean HAS_VECTORS = hasVectors();

  static final TieredKernels SHARED = new TieredKernels();

  private final WarmUp[] warmUps = new WarmUp[Family.values().length];

  private TieredKernels() {
    for (Family family : Family.values()) {
      warmUps[family.ordinal()] = new WarmUp(family);
    }
  }

  private static boolean hasVectors() {
    try {
      Class.forName("jdk.incubator.vector.Vector", false, TieredKernels.class.getClassLoader());
      return ScalarKernels.HAS_FMA;
    } catch (ClassNotFoundException e) {
      String remedy = "Ahem is several times faster with java --add-modules jdk.incubator.vector";
      System.getLogger("dev.ahem").log(Level.WARNING, remedy);
      return false;
    }
  }

  static String describe() {
    return HAS_VECTORS ? "Vector API, " + VectorKernels.LANES * Float.SIZE + " bits" : "no vectors";
  }

  @Override
  public Kernels forWork(Family family, long flops) {
    return HAS_VECTORS ? warmUps[family.ordinal()].kernelsFor(flops) : ScalarKernels.INSTANCE;
  }

  /** A large job waits for the main families, as scalar work would only slow the compiler down. */
  void expect(double flops) {
    double breakEven = Family.NETWORK.breakEvenFlops + Family.SPECTRA.breakEvenFlops;
    if (HAS_VECTORS && flops > breakEven && Double.isFinite(flops)) {
      warmUps[Family.SPECTRA.ordinal()].start(JOB_PATIENCE_SECONDS);
      warmUps[Family.NETWORK.ordinal()].start(JOB_PATIENCE_SECONDS);
    }
  }

  void awaitVectors() {
    for (int i = 0; HAS_VECTORS && i < warmUps.length; i++) {
      warmUps[i].start(BENCHMARK_PATIENCE_SECONDS);
      warmUps[i].kernelsFor(0);
    }
  }
}

package dev.ahem.internal.cpu;

/** The vector kernels where the JVM offers them, and the scalar ones otherwise. */
final class TieredKernels implements KernelChoice {
  private static final boolean HAS_VECTORS = hasVectors();

  static final TieredKernels SHARED = new TieredKernels();

  private final Kernels kernels = HAS_VECTORS ? new VectorKernels() : ScalarKernels.INSTANCE;

  private static boolean hasVectors() {
    try {
      Class.forName(
          "jdk.incubator.vector.FloatVector", false, TieredKernels.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  static String describe() {
    return HAS_VECTORS ? VectorKernels.LANES * Float.SIZE + "-bit vectors" : "no vectors";
  }

  @Override
  public Kernels forWork(long flops) {
    return kernels;
  }
}

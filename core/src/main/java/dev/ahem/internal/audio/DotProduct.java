package dev.ahem.internal.audio;

import java.util.concurrent.atomic.AtomicLong;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The resampler's inner loop. It moves to the Vector API once the process has done enough work to
 * repay compiling that. Both forms add in the same order, so they give the same bits.
 */
final class DotProduct {
  /** Partial sums, whatever the vector width. Lengths are multiples of this. */
  static final int LANES = 16;

  private static final long PRODUCTS_BEFORE_VECTORS = 200_000_000;
  private static final AtomicLong PRODUCTS = new AtomicLong();

  private final float[] sums = new float[LANES];
  private boolean vectors;

  DotProduct() {
    record(0);
  }

  DotProduct(boolean vectors) {
    this.vectors = vectors;
  }

  /** Notes that so many products were computed. */
  void record(long products) {
    vectors =
        vectors || (PRODUCTS.addAndGet(products) > PRODUCTS_BEFORE_VECTORS && VectorApi.PRESENT);
  }

  float of(float[] a, int aFrom, float[] b, int bFrom, int count) {
    float[] s = sums;
    if (vectors) {
      Vectors.sum(a, aFrom, b, bFrom, count, s);
    } else {
      sum(a, aFrom, b, bFrom, count, s);
    }
    return (four(s, 0) + four(s, 4)) + (four(s, 8) + four(s, 12));
  }

  private static float four(float[] s, int at) {
    return (s[at] + s[at + 1]) + (s[at + 2] + s[at + 3]);
  }

  private static void sum(float[] a, int aFrom, float[] b, int bFrom, int count, float[] sums) {
    for (int lane = 0; lane < LANES; lane += 4) {
      float s0 = 0;
      float s1 = 0;
      float s2 = 0;
      float s3 = 0;
      for (int i = lane; i < count; i += LANES) {
        s0 += a[aFrom + i] * b[bFrom + i];
        s1 += a[aFrom + i + 1] * b[bFrom + i + 1];
        s2 += a[aFrom + i + 2] * b[bFrom + i + 2];
        s3 += a[aFrom + i + 3] * b[bFrom + i + 3];
      }
      sums[lane] = s0;
      sums[lane + 1] = s1;
      sums[lane + 2] = s2;
      sums[lane + 3] = s3;
    }
  }

  private static final class VectorApi {
    static final boolean PRESENT = present();

    private static boolean present() {
      try {
        Class.forName("jdk.incubator.vector.Vector", false, VectorApi.class.getClassLoader());
        return true;
      } catch (ClassNotFoundException e) {
        return false;
      }
    }
  }

  private static final class Vectors {
    private static final VectorSpecies<Float> SPECIES =
        FloatVector.SPECIES_PREFERRED.length() > LANES
            ? FloatVector.SPECIES_512
            : FloatVector.SPECIES_PREFERRED;

    static void sum(float[] a, int aFrom, float[] b, int bFrom, int count, float[] sums) {
      for (int lane = 0; lane < LANES; lane += SPECIES.length()) {
        FloatVector sum = FloatVector.zero(SPECIES);
        for (int i = lane; i < count; i += LANES) {
          FloatVector x = FloatVector.fromArray(SPECIES, a, aFrom + i);
          sum = sum.add(x.mul(FloatVector.fromArray(SPECIES, b, bFrom + i)));
        }
        sum.intoArray(sums, lane);
      }
    }
  }
}

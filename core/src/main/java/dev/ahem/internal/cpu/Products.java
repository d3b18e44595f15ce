package dev.ahem.internal.cpu;

import java.util.Arrays;

/** Matrix products over many rows, shared among the threads: a linear map and its gradients. */
final class Products {
  private static final int BLOCK = 64;
  private static final int FLOPS_PER_TASK = 1 << 21;

  /** A weight gradient is summed in slabs of rows, whose size depends on the rows alone. */
  private static final int SLABS = 16;

  private static final int LEAST_SLAB = 512;

  /** The rows of a slab that one product sums; a panel this deep fits the first-level cache. */
  private static final int DEPTH = 128;

  /** Rows a power of two apart would compete for the same few cache sets. */
  private static final int SPACED_DEPTH = DEPTH + Kernels.STRIP;

  /** The inputs of a linear map, where they are not simply a matrix. */
  interface Inputs {
    void copy(int row, float[] destination, int at);
  }

  /**
   * Takes a slab's share of a weight gradient, [inputs + 1, outputs]; the last row is the bias's.
   */
  interface Share {
    void add(Rows transposed);
  }

  private final Workers workers;

  Products(Workers workers) {
    this.workers = workers;
  }

  /** y [rows, columns] = x weights, plus y if {@code add} and the bias otherwise. */
  void multiply(Rows x, int rows, Packed weights, int columns, boolean add, Rows y) {
    long flopsPerRow = 2L * weights.depth * weights.width;
    int grain = BLOCK * (int) Math.max(1, FLOPS_PER_TASK / Math.max(1, BLOCK * flopsPerRow));
    workers.split(
        rows,
        grain,
        (from, to, scratch) -> {
          Kernels kernels = workers.kernels(Family.NETWORK, (to - from) * flopsPerRow);
          Rows in = new Rows(x.data, x.at(0), x.stride);
          Rows out = scratch.rows(0, BLOCK, weights.width);
          for (int first = from; first < to; first += BLOCK) {
            int count = Math.min(BLOCK, to - first);
            for (int i = 0; add && i < count; i++) {
              System.arraycopy(y.data, y.at(first + i), out.data, out.at(i), columns);
            }
            kernels.multiply(in.from(first), count, weights, add, out);
            for (int i = 0; i < count; i++) {
              System.arraycopy(out.data, out.at(i), y.data, y.at(first + i), columns);
            }
          }
        });
  }

  /** Hands over [x, 1]' dy in shares, always the same ones in the same order. */
  void weightGradient(Inputs x, int rows, int inputs, Rows dy, int outputs, Share share) {
    int slabs = Math.min(SLABS, Integer.highestOneBit(Math.max(1, rows / LEAST_SLAB)));
    int slab = Math.max(1, Workers.runs(rows, slabs));
    int width = Kernels.padded(outputs);
    workers.reduce(
        Workers.runs(rows, slab),
        (index, scratch) -> {
          Rows sums = scratch.rows(0, inputs + 1, width);
          Rows gradients = new Rows(dy.data, dy.at(0), dy.stride);
          int from = index * slab;
          int to = Math.min(rows, from + slab);
          for (int first = from; first < to; first += DEPTH) {
            int count = Math.min(DEPTH, to - first);
            Rows transposed = transpose(x, first, count, inputs, scratch);
            Kernels kernels = workers.kernels(Family.NETWORK, 2L * count * inputs * width);
            scratch.packed.resize(count, outputs, kernels.panel()).set(gradients.from(first));
            kernels.multiply(transposed, inputs + 1, scratch.packed, first > from, sums);
          }
        },
        (index, scratch) -> share.add(scratch.rows(0, inputs + 1, width)));
  }

  /** Returns [inputs + 1, count]: some rows of x as columns, and ones for the bias. */
  private static Rows transpose(Inputs x, int first, int count, int inputs, Scratch scratch) {
    Rows transposed = scratch.rows(1, inputs + 1, SPACED_DEPTH);
    float[] four = scratch.floats(2, 4 * inputs);
    for (int i = 0; i < count; i += 4) {
      for (int row = i; row < Math.min(count, i + 4); row++) {
        x.copy(first + row, four, (row - i) * inputs);
      }
      transposeFour(four, inputs, transposed.data, i);
    }
    Arrays.fill(transposed.data, transposed.at(inputs), transposed.at(inputs + 1), 1);
    return transposed;
  }

  private static void transposeFour(float[] four, int inputs, float[] transposed, int at) {
    for (int i = 0; i < inputs; i++) {
      transposed[at + i * SPACED_DEPTH] = four[i];
      transposed[at + i * SPACED_DEPTH + 1] = four[inputs + i];
      transposed[at + i * SPACED_DEPTH + 2] = four[2 * inputs + i];
      transposed[at + i * SPACED_DEPTH + 3] = four[3 * inputs + i];
    }
  }

  /** Adds {@code inputs} rows of a share, from {@code firstInput} on, to [outputs, inputs]. */
  static void addTransposed(Rows share, int firstInput, int inputs, int outputs, Rows weights) {
    for (int output = 0; output < outputs; output++) {
      int from = share.at(firstInput) + output;
      int to = weights.at(output);
      for (int i = 0; i < inputs; i++) {
        weights.data[to + i] += share.data[from + i * share.stride];
      }
    }
  }
}

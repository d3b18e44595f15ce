package dev.ahem.internal.cpu;

import static dev.ahem.internal.cpu.Kernels.STRIP;

import dev.ahem.internal.compute.Sizes;
import java.util.Arrays;

/**
 * The right-hand matrix of a product, [depth, columns], with a bias for each column. It is stored
 * as strips of 16 columns, which the matrix kernel reads from end to end.
 */
final class Packed {
  float[] data = {};
  float[] bias = {};
  int depth;

  /** The columns, padded to whole strips. */
  int width;

  private int columns;

  /** Sets the size and a bias of zero. The values are undefined until set. */
  Packed resize(int depth, int columns) {
    this.depth = depth;
    this.columns = columns;
    width = Kernels.padded(columns);
    data = Heap.atLeast(data, Sizes.of(depth, width));
    bias = Heap.atLeast(bias, width);
    Arrays.fill(bias, 0);
    if (columns < width) {
      Arrays.fill(data, at(width - STRIP), depth * width, 0);
    }
    return this;
  }

  /** Where a column starts; its values are {@link Kernels#STRIP} apart. */
  int at(int column) {
    return (column & -STRIP) * depth + (column & (STRIP - 1));
  }

  /** Takes the values from a [depth, columns] matrix. */
  Packed set(Rows source) {
    int whole = columns & -STRIP;
    for (int k = 0; k < depth; k++) {
      int from = source.at(k);
      for (int column = 0; column < whole; column += STRIP) {
        System.arraycopy(source.data, from + column, data, column * depth + k * STRIP, STRIP);
      }
      if (whole < columns) {
        System.arraycopy(source.data, from + whole, data, at(whole) + k * STRIP, columns - whole);
      }
    }
    return this;
  }

  /** Takes the values from a [columns, depth] matrix. */
  Packed setTransposed(Rows source) {
    for (int column = 0; column < columns; column++) {
      setColumn(column, source.data, source.at(column));
    }
    return this;
  }

  void setColumn(int column, float[] source, int from) {
    int to = at(column);
    for (int k = 0; k < depth; k++) {
      data[to + k * STRIP] = source[from + k];
    }
  }
}

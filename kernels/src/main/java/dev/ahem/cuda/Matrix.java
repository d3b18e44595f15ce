package dev.ahem.cuda;

/**
 * A row-major matrix on the device.
 *
 * @param stride the floats from one row to the next
 */
record Matrix(long address, int rows, int columns, int stride) {
  static Matrix dense(long address, int rows, int columns) {
    return new Matrix(address, rows, columns, columns);
  }

  /** The {@code index}-th of {@code parts} equal runs of columns. */
  Matrix part(int index, int parts) {
    int width = columns / parts;
    return new Matrix(Address.at(address, (long) index * width), rows, width, stride);
  }
}

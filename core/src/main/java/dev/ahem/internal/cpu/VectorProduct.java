package dev.ahem.internal.cpu;

import static dev.ahem.internal.cpu.Kernels.STRIP;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The matrix kernel. A tile that would pass the edge repeats the last row or vector instead. */
final class VectorProduct {
  private static final VectorSpecies<Float> F = VectorKernels.F;
  private static final int LANES = F.length();

  private VectorProduct() {}

  static void multiply(Rows a, int rows, Packed b, boolean add, Rows c) {
    if (rows == 1) {
      for (int column = 0; column < b.width; column += 4 * LANES) {
        line(a, 0, 0, b, column, add, c);
      }
      return;
    }
    for (int column = 0; column < b.width; column += 3 * LANES) {
      for (int row = 0; row < rows; row += 4) {
        tile(a, row, rows - 1, b, column, add, c);
      }
    }
  }

  private static void tile(Rows a, int row, int last, Packed b, int column, boolean add, Rows c) {
    int n0 = column;
    int n1 = Math.min(column + 1 * LANES, b.width - LANES);
    int n2 = Math.min(column + 2 * LANES, b.width - LANES);
    int b0 = b.at(n0);
    int b1 = b.at(n1);
    int b2 = b.at(n2);
    int r0 = row;
    int a0 = a.at(r0);
    int s0 = add ? c.at(r0) : 0;
    int r1 = Math.min(row + 1, last);
    int a1 = a.at(r1);
    int s1 = add ? c.at(r1) : 0;
    int r2 = Math.min(row + 2, last);
    int a2 = a.at(r2);
    int s2 = add ? c.at(r2) : 0;
    int r3 = Math.min(row + 3, last);
    int a3 = a.at(r3);
    int s3 = add ? c.at(r3) : 0;
    float[] start = add ? c.data : b.bias;
    float[] x = a.data;
    float[] w = b.data;
    FloatVector c00 = FloatVector.fromArray(F, start, s0 + n0);
    FloatVector c01 = FloatVector.fromArray(F, start, s0 + n1);
    FloatVector c02 = FloatVector.fromArray(F, start, s0 + n2);
    FloatVector c10 = FloatVector.fromArray(F, start, s1 + n0);
    FloatVector c11 = FloatVector.fromArray(F, start, s1 + n1);
    FloatVector c12 = FloatVector.fromArray(F, start, s1 + n2);
    FloatVector c20 = FloatVector.fromArray(F, start, s2 + n0);
    FloatVector c21 = FloatVector.fromArray(F, start, s2 + n1);
    FloatVector c22 = FloatVector.fromArray(F, start, s2 + n2);
    FloatVector c30 = FloatVector.fromArray(F, start, s3 + n0);
    FloatVector c31 = FloatVector.fromArray(F, start, s3 + n1);
    FloatVector c32 = FloatVector.fromArray(F, start, s3 + n2);
    for (int k = 0; k < b.depth; k++) {
      FloatVector w0 = FloatVector.fromArray(F, w, b0 + k * STRIP);
      FloatVector w1 = FloatVector.fromArray(F, w, b1 + k * STRIP);
      FloatVector w2 = FloatVector.fromArray(F, w, b2 + k * STRIP);
      FloatVector x0 = FloatVector.broadcast(F, x[a0 + k]);
      c00 = x0.fma(w0, c00);
      c01 = x0.fma(w1, c01);
      c02 = x0.fma(w2, c02);
      FloatVector x1 = FloatVector.broadcast(F, x[a1 + k]);
      c10 = x1.fma(w0, c10);
      c11 = x1.fma(w1, c11);
      c12 = x1.fma(w2, c12);
      FloatVector x2 = FloatVector.broadcast(F, x[a2 + k]);
      c20 = x2.fma(w0, c20);
      c21 = x2.fma(w1, c21);
      c22 = x2.fma(w2, c22);
      FloatVector x3 = FloatVector.broadcast(F, x[a3 + k]);
      c30 = x3.fma(w0, c30);
      c31 = x3.fma(w1, c31);
      c32 = x3.fma(w2, c32);
    }
    c00.intoArray(c.data, c.at(r0) + n0);
    c01.intoArray(c.data, c.at(r0) + n1);
    c02.intoArray(c.data, c.at(r0) + n2);
    c10.intoArray(c.data, c.at(r1) + n0);
    c11.intoArray(c.data, c.at(r1) + n1);
    c12.intoArray(c.data, c.at(r1) + n2);
    c20.intoArray(c.data, c.at(r2) + n0);
    c21.intoArray(c.data, c.at(r2) + n1);
    c22.intoArray(c.data, c.at(r2) + n2);
    c30.intoArray(c.data, c.at(r3) + n0);
    c31.intoArray(c.data, c.at(r3) + n1);
    c32.intoArray(c.data, c.at(r3) + n2);
  }

  private static void line(Rows a, int row, int last, Packed b, int column, boolean add, Rows c) {
    int n0 = column;
    int n1 = Math.min(column + 1 * LANES, b.width - LANES);
    int n2 = Math.min(column + 2 * LANES, b.width - LANES);
    int n3 = Math.min(column + 3 * LANES, b.width - LANES);
    int b0 = b.at(n0);
    int b1 = b.at(n1);
    int b2 = b.at(n2);
    int b3 = b.at(n3);
    int r0 = row;
    int a0 = a.at(r0);
    int s0 = add ? c.at(r0) : 0;
    float[] start = add ? c.data : b.bias;
    float[] x = a.data;
    float[] w = b.data;
    FloatVector c00 = FloatVector.fromArray(F, start, s0 + n0);
    FloatVector c01 = FloatVector.fromArray(F, start, s0 + n1);
    FloatVector c02 = FloatVector.fromArray(F, start, s0 + n2);
    FloatVector c03 = FloatVector.fromArray(F, start, s0 + n3);
    for (int k = 0; k < b.depth; k++) {
      FloatVector w0 = FloatVector.fromArray(F, w, b0 + k * STRIP);
      FloatVector w1 = FloatVector.fromArray(F, w, b1 + k * STRIP);
      FloatVector w2 = FloatVector.fromArray(F, w, b2 + k * STRIP);
      FloatVector w3 = FloatVector.fromArray(F, w, b3 + k * STRIP);
      FloatVector x0 = FloatVector.broadcast(F, x[a0 + k]);
      c00 = x0.fma(w0, c00);
      c01 = x0.fma(w1, c01);
      c02 = x0.fma(w2, c02);
      c03 = x0.fma(w3, c03);
    }
    c00.intoArray(c.data, c.at(r0) + n0);
    c01.intoArray(c.data, c.at(r0) + n1);
    c02.intoArray(c.data, c.at(r0) + n2);
    c03.intoArray(c.data, c.at(r0) + n3);
  }
}

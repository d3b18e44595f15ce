package dev.ahem.internal.cpu;

import static dev.ahem.internal.compute.FilterbankPlan.PRE_EMPHASIS;
import static dev.ahem.internal.compute.FilterbankPlan.SAMPLE_SCALE;
import static dev.ahem.internal.cpu.Series.*;
import static dev.ahem.internal.cpu.Spectra.POINT;
import static dev.ahem.internal.cpu.Spectra.POINTS;
import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.VectorOperators.*;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels on the Vector API. A vector that crosses a call which the JIT does not inline is
 * boxed on the heap, so each kernel is one method, and helpers are small enough to always inline.
 */
final class VectorKernels implements Kernels {
  static final VectorSpecies<Float> F =
      FloatVector.SPECIES_PREFERRED.length() > STRIP
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;
  static final int LANES = F.length();

  @Override
  public int panel() {
    return VectorProduct.PANEL;
  }

  @Override
  public void multiply(Rows a, int rows, Packed b, boolean add, Rows c) {
    VectorProduct.multiply(a, rows, b, add, c);
  }

  @Override
  public void activate(float[] x, int at, float[] slopes) {
    for (int i = 0; i < slopes.length; i += LANES) {
      FloatVector slope = fromArray(F, slopes, i);
      FloatVector v = fromArray(F, x, at + i).mul(slope);
      v = v.blend(broadcast(F, TANH_LIMIT), v.compare(GT, broadcast(F, TANH_LIMIT)));
      v = v.blend(broadcast(F, -TANH_LIMIT), v.compare(LT, broadcast(F, -TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector p =
          u.fma(broadcast(F, P4), broadcast(F, P3))
              .fma(u, broadcast(F, P2))
              .fma(u, broadcast(F, P1))
              .fma(u, broadcast(F, 1));
      FloatVector q =
          u.fma(broadcast(F, Q4), broadcast(F, Q3))
              .fma(u, broadcast(F, Q2))
              .fma(u, broadcast(F, Q1))
              .fma(u, broadcast(F, 1));
      p.mul(v).div(q).fma(slope, broadcast(F, 1).sub(slope)).intoArray(x, at + i);
    }
  }

  @Override
  public void cell(float[] gates, int at, int cells, float[] c, float[] h, int stateAt) {
    for (int j = 0; j < cells; j += LANES) {
      FloatVector admitted =
          fromArray(F, gates, at + j).mul(fromArray(F, gates, at + 2 * cells + j));
      FloatVector v =
          fromArray(F, gates, at + cells + j).fma(fromArray(F, c, stateAt + j), admitted);
      v.intoArray(c, stateAt + j);
      v = v.blend(broadcast(F, TANH_LIMIT), v.compare(GT, broadcast(F, TANH_LIMIT)));
      v = v.blend(broadcast(F, -TANH_LIMIT), v.compare(LT, broadcast(F, -TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector p =
          u.fma(broadcast(F, P4), broadcast(F, P3))
              .fma(u, broadcast(F, P2))
              .fma(u, broadcast(F, P1))
              .fma(u, broadcast(F, 1));
      FloatVector q =
          u.fma(broadcast(F, Q4), broadcast(F, Q3))
              .fma(u, broadcast(F, Q2))
              .fma(u, broadcast(F, Q1))
              .fma(u, broadcast(F, 1));
      p.mul(v).div(q).mul(fromArray(F, gates, at + 3 * cells + j)).intoArray(h, stateAt + j);
    }
  }

  @Override
  public void cellBackward(
      float[] saved,
      int at,
      int cells,
      float[] dh,
      float[] dc,
      int stateAt,
      float[] dGates,
      int to) {
    // Downwards, because the last vector of one gate spills over the first of the next.
    for (int j = (cells - 1) & -LANES; j >= 0; j -= LANES) {
      FloatVector v = fromArray(F, saved, at + 4 * cells + j);
      v = v.blend(broadcast(F, TANH_LIMIT), v.compare(GT, broadcast(F, TANH_LIMIT)));
      v = v.blend(broadcast(F, -TANH_LIMIT), v.compare(LT, broadcast(F, -TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector one = broadcast(F, 1);
      FloatVector p =
          u.fma(broadcast(F, P4), broadcast(F, P3))
              .fma(u, broadcast(F, P2))
              .fma(u, broadcast(F, P1))
              .fma(u, one);
      FloatVector q =
          u.fma(broadcast(F, Q4), broadcast(F, Q3))
              .fma(u, broadcast(F, Q2))
              .fma(u, broadcast(F, Q1))
              .fma(u, one);
      FloatVector tanh = p.mul(v).div(q);
      FloatVector i = fromArray(F, saved, at + j);
      FloatVector f = fromArray(F, saved, at + cells + j);
      FloatVector g = fromArray(F, saved, at + 2 * cells + j);
      FloatVector o = fromArray(F, saved, at + 3 * cells + j);
      FloatVector flush = broadcast(F, FLUSH);
      FloatVector out = fromArray(F, dh, stateAt + j).add(flush).sub(flush).mul(o);
      FloatVector d =
          out.fma(one.sub(tanh.mul(tanh)), fromArray(F, dc, stateAt + j)).add(flush).sub(flush);
      FloatVector in = d.mul(i);
      FloatVector kept = d.mul(f);
      kept.intoArray(dc, stateAt + j);
      FloatVector before = fromArray(F, saved, at + 5 * cells + j);
      in.mul(g).mul(one.sub(i)).intoArray(dGates, to + j);
      kept.mul(before).mul(one.sub(f)).intoArray(dGates, to + cells + j);
      in.mul(one.sub(g.mul(g))).intoArray(dGates, to + 2 * cells + j);
      out.mul(tanh).mul(one.sub(o)).intoArray(dGates, to + 3 * cells + j);
    }
  }

  @Override
  public void exp(float[] x, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector v = fromArray(F, x, i);
      VectorMask<Float> vanishes = v.compare(LT, broadcast(F, EXP_LOWEST));
      v = v.blend(broadcast(F, 0), vanishes);
      FloatVector rounded = v.fma(broadcast(F, LOG2_E), broadcast(F, ROUNDER));
      FloatVector n = broadcast(F, ROUNDER).sub(rounded);
      FloatVector r = n.fma(broadcast(F, LN2_LOW), n.fma(broadcast(F, LN2_HIGH), v));
      FloatVector p =
          r.fma(broadcast(F, 1f / 5040), broadcast(F, 1f / 720)).fma(r, broadcast(F, 1f / 120));
      p =
          p.fma(r, broadcast(F, 1f / 24))
              .fma(r, broadcast(F, 1f / 6))
              .fma(r, broadcast(F, 0.5f))
              .fma(r, broadcast(F, 1))
              .fma(r, broadcast(F, 1));
      FloatVector scale =
          rounded.reinterpretAsInts().lanewise(LSHL, MANTISSA_BITS).reinterpretAsFloats();
      p.mul(scale).blend(broadcast(F, 0), vanishes).intoArray(x, i);
    }
  }

  @Override
  public void log(float[] x, int count, float floor) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector v = fromArray(F, x, i).max(broadcast(F, floor));
      IntVector bits = v.reinterpretAsInts();
      IntVector exponent = bits.sub(ROOT_HALF_BITS).lanewise(ASHR, MANTISSA_BITS);
      FloatVector m = bits.sub(exponent.lanewise(LSHL, MANTISSA_BITS)).reinterpretAsFloats();
      FloatVector n =
          exponent
              .add(Float.floatToRawIntBits(ROUNDER))
              .reinterpretAsFloats()
              .sub(broadcast(F, ROUNDER));
      FloatVector s = m.sub(broadcast(F, 1)).div(m.add(broadcast(F, 1)));
      FloatVector u = s.mul(s);
      FloatVector p =
          u.fma(broadcast(F, 2f / 9), broadcast(F, 2f / 7))
              .fma(u, broadcast(F, 2f / 5))
              .fma(u, broadcast(F, 2f / 3))
              .fma(u, broadcast(F, 2));
      n.fma(broadcast(F, LN2_HIGH), n.fma(broadcast(F, LN2_LOW), p.mul(s)))
          .add(v.sub(v))
          .intoArray(x, i);
    }
  }

  @Override
  public float largest(float[] x, int at, int count) {
    int whole = count & -LANES;
    IntVector highest = broadcast(F, 0).reinterpretAsInts();
    for (int i = 0; i < whole; i += LANES) {
      highest = highest.max(fromArray(F, x, at + i).abs().reinterpretAsInts());
    }
    float rest = ScalarKernels.INSTANCE.largest(x, at + whole, count - whole);
    return Math.max(rest, Float.intBitsToFloat(highest.reduceLanes(MAX)));
  }

  @Override
  public int clearMinimum(float[] scores, int at, int count, float lift, float margin) {
    // Positive floats are ordered as their bits are, and the minimum of ints is one instruction.
    IntVector least = fromArray(F, scores, at).add(broadcast(F, lift)).reinterpretAsInts();
    for (int i = LANES; i < count; i += LANES) {
      least = least.min(fromArray(F, scores, at + i).add(broadcast(F, lift)).reinterpretAsInts());
    }
    FloatVector limit = broadcast(F, Float.intBitsToFloat(least.reduceLanes(MIN)) - lift + margin);
    int close = 0;
    int index = 0;
    for (int i = 0; i < count; i += LANES) {
      VectorMask<Float> mask = fromArray(F, scores, at + i).compare(LE, limit);
      int found = mask.trueCount();
      close += found;
      index += found * (i + mask.firstTrue());
    }
    return close == 1 ? index : -1;
  }

  @Override
  public void window(float[] hops, float[] window, float[] z, float[] energy, int energyAt) {
    for (int lane = 0; lane < STRIP; lane += LANES) {
      window(hops, lane, window, z, energy, energyAt);
    }
  }

  private static void window(
      float[] hops, int lane, float[] window, float[] z, float[] energy, int energyAt) {
    FloatVector first = fromArray(F, hops, lane);
    FloatVector sum = broadcast(F, 0);
    for (int i = 0; i < window.length; i++) {
      FloatVector v = fromArray(F, hops, Spectra.sampleAt(i) + lane).sub(first);
      v.intoArray(z, i * STRIP + lane);
      sum = sum.add(v);
    }
    FloatVector mean = sum.div(broadcast(F, (float) window.length));
    FloatVector before = broadcast(F, 0).sub(mean);
    FloatVector squares = broadcast(F, 0);
    for (int i = 0; i < window.length; i++) {
      FloatVector v = fromArray(F, z, i * STRIP + lane).sub(mean);
      squares = v.fma(v, squares);
      before
          .fma(broadcast(F, -PRE_EMPHASIS), v)
          .mul(broadcast(F, window[i]))
          .intoArray(z, i * STRIP + lane);
      before = v;
    }
    squares.mul(broadcast(F, SAMPLE_SCALE * SAMPLE_SCALE)).intoArray(energy, energyAt + lane);
  }

  @Override
  public void butterflies(float[] z, int first, int span, float[] roots, int rootAt) {
    for (int point = first; point < POINTS; point += 4 * span) {
      for (int lane = 0; lane < STRIP; lane += LANES) {
        butterfly(z, point * POINT + lane, span * POINT, roots, rootAt);
      }
    }
  }

  private static void butterfly(float[] z, int a, int step, float[] roots, int rootAt) {
    int b = a + step;
    int c = b + step;
    int d = c + step;
    FloatVector ar = fromArray(F, z, a),
        ai = fromArray(F, z, a + STRIP),
        cr = fromArray(F, z, c),
        ci = fromArray(F, z, c + STRIP);
    FloatVector br = fromArray(F, z, b),
        bi = fromArray(F, z, b + STRIP),
        dr = fromArray(F, z, d),
        di = fromArray(F, z, d + STRIP);
    FloatVector pr = ar.add(cr), pi = ai.add(ci), mr = ar.sub(cr), mi = ai.sub(ci);
    FloatVector qr = br.add(dr), qi = bi.add(di), nr = br.sub(dr), ni = bi.sub(di);
    pr.add(qr).intoArray(z, a);
    pi.add(qi).intoArray(z, a + STRIP);
    FloatVector re = mr.add(ni),
        im = mi.sub(nr),
        cos = broadcast(F, roots[rootAt]),
        sin = broadcast(F, roots[rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, b);
    re.mul(sin).add(im.mul(cos)).intoArray(z, b + STRIP);
    re = pr.sub(qr);
    im = pi.sub(qi);
    cos = broadcast(F, roots[2 * rootAt]);
    sin = broadcast(F, roots[2 * rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, c);
    re.mul(sin).add(im.mul(cos)).intoArray(z, c + STRIP);
    re = mr.sub(ni);
    im = mi.add(nr);
    cos = broadcast(F, roots[3 * rootAt]);
    sin = broadcast(F, roots[3 * rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, d);
    re.mul(sin).add(im.mul(cos)).intoArray(z, d + STRIP);
  }

  @Override
  public void power(float[] z, int bin, float cos, float sin, float[] power) {
    int a = Spectra.pointAt(bin);
    int b = Spectra.pointAt(POINTS - bin);
    for (int lane = 0; lane < STRIP; lane += LANES) {
      FloatVector ar = fromArray(F, z, a + lane), ai = fromArray(F, z, a + STRIP + lane);
      FloatVector br = fromArray(F, z, b + lane), bi = fromArray(F, z, b + STRIP + lane);
      FloatVector evenRe = ar.add(br), evenIm = ai.sub(bi), re = ai.add(bi), im = br.sub(ar);
      FloatVector oddRe = re.mul(broadcast(F, cos)).sub(im.mul(broadcast(F, sin)));
      FloatVector oddIm = re.mul(broadcast(F, sin)).add(im.mul(broadcast(F, cos)));
      re = evenRe.add(oddRe);
      im = evenIm.add(oddIm);
      re.fma(re, im.mul(im)).intoArray(power, bin * STRIP + lane);
      re = evenRe.sub(oddRe);
      im = evenIm.sub(oddIm);
      re.fma(re, im.mul(im)).intoArray(power, (POINTS - bin) * STRIP + lane);
    }
  }

  @Override
  public void weigh(float[] weights, float[] x, int first, float[] y, int to) {
    for (int lane = 0; lane < STRIP; lane += LANES) {
      FloatVector sum = broadcast(F, 0);
      for (int i = 0; i < weights.length; i++) {
        sum = fromArray(F, x, (first + i) * STRIP + lane).fma(broadcast(F, weights[i]), sum);
      }
      sum.intoArray(y, to + lane);
    }
  }
}

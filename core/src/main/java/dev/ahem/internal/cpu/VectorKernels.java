package dev.ahem.internal.cpu;

import static dev.ahem.internal.compute.FilterbankPlan.PRE_EMPHASIS;
import static dev.ahem.internal.compute.FilterbankPlan.SAMPLE_SCALE;
import static dev.ahem.internal.compute.FilterbankPlan.WINDOW;
import static dev.ahem.internal.cpu.Series.*;
import static dev.ahem.internal.cpu.Spectra.POINT;
import static dev.ahem.internal.cpu.Spectra.POINTS;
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

  private static FloatVector load(float[] x, int at) {
    return FloatVector.fromArray(F, x, at);
  }

  private static FloatVector all(float value) {
    return FloatVector.broadcast(F, value);
  }

  @Override
  public void multiply(Rows a, int rows, Packed b, boolean add, Rows c) {
    VectorProduct.multiply(a, rows, b, add, c);
  }

  @Override
  public void activate(float[] x, int at, float[] slopes) {
    for (int i = 0; i < slopes.length; i += LANES) {
      FloatVector slope = load(slopes, i);
      FloatVector v = load(x, at + i).mul(slope);
      v = v.blend(all(TANH_LIMIT), v.compare(GT, all(TANH_LIMIT)));
      v = v.blend(all(-TANH_LIMIT), v.compare(LT, all(-TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector p = u.fma(all(P4), all(P3)).fma(u, all(P2)).fma(u, all(P1)).fma(u, all(1));
      FloatVector q = u.fma(all(Q4), all(Q3)).fma(u, all(Q2)).fma(u, all(Q1)).fma(u, all(1));
      p.mul(v).div(q).fma(slope, all(1).sub(slope)).intoArray(x, at + i);
    }
  }

  @Override
  public void cell(float[] gates, int at, int cells, float[] c, float[] h, int stateAt) {
    for (int j = 0; j < cells; j += LANES) {
      FloatVector admitted = load(gates, at + j).mul(load(gates, at + 2 * cells + j));
      FloatVector v = load(gates, at + cells + j).fma(load(c, stateAt + j), admitted);
      v.intoArray(c, stateAt + j);
      v = v.blend(all(TANH_LIMIT), v.compare(GT, all(TANH_LIMIT)));
      v = v.blend(all(-TANH_LIMIT), v.compare(LT, all(-TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector p = u.fma(all(P4), all(P3)).fma(u, all(P2)).fma(u, all(P1)).fma(u, all(1));
      FloatVector q = u.fma(all(Q4), all(Q3)).fma(u, all(Q2)).fma(u, all(Q1)).fma(u, all(1));
      p.mul(v).div(q).mul(load(gates, at + 3 * cells + j)).intoArray(h, stateAt + j);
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
      FloatVector v = load(saved, at + 4 * cells + j);
      v = v.blend(all(TANH_LIMIT), v.compare(GT, all(TANH_LIMIT)));
      v = v.blend(all(-TANH_LIMIT), v.compare(LT, all(-TANH_LIMIT)));
      FloatVector u = v.mul(v);
      FloatVector one = all(1);
      FloatVector p = u.fma(all(P4), all(P3)).fma(u, all(P2)).fma(u, all(P1)).fma(u, one);
      FloatVector q = u.fma(all(Q4), all(Q3)).fma(u, all(Q2)).fma(u, all(Q1)).fma(u, one);
      FloatVector tanh = p.mul(v).div(q);
      FloatVector i = load(saved, at + j);
      FloatVector f = load(saved, at + cells + j);
      FloatVector g = load(saved, at + 2 * cells + j);
      FloatVector o = load(saved, at + 3 * cells + j);
      FloatVector flush = all(FLUSH);
      FloatVector out = load(dh, stateAt + j).add(flush).sub(flush).mul(o);
      FloatVector d = out.fma(one.sub(tanh.mul(tanh)), load(dc, stateAt + j)).add(flush).sub(flush);
      FloatVector in = d.mul(i);
      FloatVector kept = d.mul(f);
      kept.intoArray(dc, stateAt + j);
      FloatVector before = load(saved, at + 5 * cells + j);
      in.mul(g).mul(one.sub(i)).intoArray(dGates, to + j);
      kept.mul(before).mul(one.sub(f)).intoArray(dGates, to + cells + j);
      in.mul(one.sub(g.mul(g))).intoArray(dGates, to + 2 * cells + j);
      out.mul(tanh).mul(one.sub(o)).intoArray(dGates, to + 3 * cells + j);
    }
  }

  @Override
  public void exp(float[] x, int count) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector v = load(x, i);
      VectorMask<Float> vanishes = v.compare(LT, all(EXP_LOWEST));
      v = v.blend(all(0), vanishes);
      FloatVector rounded = v.fma(all(LOG2_E), all(ROUNDER));
      FloatVector n = all(ROUNDER).sub(rounded);
      FloatVector r = n.fma(all(LN2_LOW), n.fma(all(LN2_HIGH), v));
      FloatVector p = r.fma(all(1f / 5040), all(1f / 720)).fma(r, all(1f / 120));
      p =
          p.fma(r, all(1f / 24))
              .fma(r, all(1f / 6))
              .fma(r, all(0.5f))
              .fma(r, all(1))
              .fma(r, all(1));
      FloatVector scale =
          rounded.reinterpretAsInts().lanewise(LSHL, MANTISSA_BITS).reinterpretAsFloats();
      p.mul(scale).blend(all(0), vanishes).intoArray(x, i);
    }
  }

  @Override
  public void log(float[] x, int count, float floor) {
    for (int i = 0; i < count; i += LANES) {
      FloatVector v = load(x, i).max(all(floor));
      IntVector bits = v.reinterpretAsInts();
      IntVector exponent = bits.sub(ROOT_HALF_BITS).lanewise(ASHR, MANTISSA_BITS);
      FloatVector m = bits.sub(exponent.lanewise(LSHL, MANTISSA_BITS)).reinterpretAsFloats();
      FloatVector n =
          exponent.add(Float.floatToRawIntBits(ROUNDER)).reinterpretAsFloats().sub(all(ROUNDER));
      FloatVector s = m.sub(all(1)).div(m.add(all(1)));
      FloatVector u = s.mul(s);
      FloatVector p =
          u.fma(all(2f / 9), all(2f / 7)).fma(u, all(2f / 5)).fma(u, all(2f / 3)).fma(u, all(2));
      n.fma(all(LN2_HIGH), n.fma(all(LN2_LOW), p.mul(s))).add(v.sub(v)).intoArray(x, i);
    }
  }

  @Override
  public float largest(float[] x, int at, int count) {
    int whole = count & -LANES;
    IntVector highest = all(0).reinterpretAsInts();
    for (int i = 0; i < whole; i += LANES) {
      highest = highest.max(load(x, at + i).abs().reinterpretAsInts());
    }
    float rest = ScalarKernels.INSTANCE.largest(x, at + whole, count - whole);
    return Math.max(rest, Float.intBitsToFloat(highest.reduceLanes(MAX)));
  }

  @Override
  public int clearMinimum(float[] scores, int at, int count, float lift, float margin) {
    // Positive floats are ordered as their bits are, and the minimum of ints is one instruction.
    IntVector least = load(scores, at).add(all(lift)).reinterpretAsInts();
    for (int i = LANES; i < count; i += LANES) {
      least = least.min(load(scores, at + i).add(all(lift)).reinterpretAsInts());
    }
    FloatVector limit = all(Float.intBitsToFloat(least.reduceLanes(MIN)) - lift + margin);
    int close = 0;
    int index = 0;
    for (int i = 0; i < count; i += LANES) {
      VectorMask<Float> mask = load(scores, at + i).compare(LE, limit);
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
    FloatVector first = load(hops, lane);
    FloatVector sum = all(0);
    for (int i = 0; i < WINDOW; i++) {
      FloatVector v = load(hops, Spectra.sampleAt(i) + lane).sub(first);
      v.intoArray(z, i * STRIP + lane);
      sum = sum.add(v);
    }
    FloatVector mean = sum.div(all(WINDOW));
    FloatVector before = all(0).sub(mean);
    FloatVector squares = all(0);
    for (int i = 0; i < WINDOW; i++) {
      FloatVector v = load(z, i * STRIP + lane).sub(mean);
      squares = v.fma(v, squares);
      before.fma(all(-PRE_EMPHASIS), v).mul(all(window[i])).intoArray(z, i * STRIP + lane);
      before = v;
    }
    squares.mul(all(SAMPLE_SCALE * SAMPLE_SCALE)).intoArray(energy, energyAt + lane);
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
    FloatVector ar = load(z, a), ai = load(z, a + STRIP), cr = load(z, c), ci = load(z, c + STRIP);
    FloatVector br = load(z, b), bi = load(z, b + STRIP), dr = load(z, d), di = load(z, d + STRIP);
    FloatVector pr = ar.add(cr), pi = ai.add(ci), mr = ar.sub(cr), mi = ai.sub(ci);
    FloatVector qr = br.add(dr), qi = bi.add(di), nr = br.sub(dr), ni = bi.sub(di);
    pr.add(qr).intoArray(z, a);
    pi.add(qi).intoArray(z, a + STRIP);
    FloatVector re = mr.add(ni),
        im = mi.sub(nr),
        cos = all(roots[rootAt]),
        sin = all(roots[rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, b);
    re.mul(sin).add(im.mul(cos)).intoArray(z, b + STRIP);
    re = pr.sub(qr);
    im = pi.sub(qi);
    cos = all(roots[2 * rootAt]);
    sin = all(roots[2 * rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, c);
    re.mul(sin).add(im.mul(cos)).intoArray(z, c + STRIP);
    re = mr.sub(ni);
    im = mi.add(nr);
    cos = all(roots[3 * rootAt]);
    sin = all(roots[3 * rootAt + 1]);
    re.mul(cos).sub(im.mul(sin)).intoArray(z, d);
    re.mul(sin).add(im.mul(cos)).intoArray(z, d + STRIP);
  }

  @Override
  public void power(float[] z, int bin, float cos, float sin, float[] power) {
    int a = Spectra.pointAt(bin);
    int b = Spectra.pointAt(POINTS - bin);
    for (int lane = 0; lane < STRIP; lane += LANES) {
      FloatVector ar = load(z, a + lane), ai = load(z, a + STRIP + lane);
      FloatVector br = load(z, b + lane), bi = load(z, b + STRIP + lane);
      FloatVector evenRe = ar.add(br), evenIm = ai.sub(bi), re = ai.add(bi), im = br.sub(ar);
      FloatVector oddRe = re.mul(all(cos)).sub(im.mul(all(sin)));
      FloatVector oddIm = re.mul(all(sin)).add(im.mul(all(cos)));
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
      FloatVector sum = all(0);
      for (int i = 0; i < weights.length; i++) {
        sum = load(x, (first + i) * STRIP + lane).fma(all(weights[i]), sum);
      }
      sum.intoArray(y, to + lane);
    }
  }
}

package dev.ahem.reference;

import dev.ahem.internal.compute.FilterbankPlan;
import dev.ahem.internal.compute.Ragged;
import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Kaldi's features in float64, by a plain DFT and without the plan's tables. */
public final class FilterbankReference {
  private static final double[] COSINE =
      IntStream.range(0, 512).mapToDouble(i -> Math.cos(2 * Math.PI * i / 512)).toArray();
  private static final double[] BIN_MEL =
      IntStream.range(0, 256).mapToDouble(bin -> mel(bin * 16_000.0 / 512)).toArray();

  private FilterbankReference() {}

  public static double[] features(FilterbankPlan plan, float[] samples, Ragged clips) {
    DoubleStream.Builder values = DoubleStream.builder();
    for (int b = 0; b < clips.count(); b++) {
      for (int start = clips.offset(b); start + 400 <= clips.offset(b + 1); start += 160) {
        Arrays.stream(frame(plan, samples, start)).forEach(values);
      }
    }
    return values.build().toArray();
  }

  public static double[] frame(FilterbankPlan plan, float[] samples, int start) {
    double[] x = new double[400];
    Arrays.setAll(x, i -> 32_768.0 * samples[start + i]);
    double mean = Arrays.stream(x).sum() / x.length;
    Arrays.setAll(x, i -> x[i] - mean);
    double[] bands = logMel(plan.bands(), powerSpectrum(x));
    double[] row =
        Arrays.copyOf(plan.cepstra() == 0 ? bands : cepstra(bands, plan.cepstra()), plan.width());
    if (plan.energy()) {
      row[row.length - 1] = flooredLog(Arrays.stream(x).map(v -> v * v).sum());
    }
    return row;
  }

  private static double[] powerSpectrum(double[] x) {
    double[] windowed = new double[x.length];
    for (int i = 0; i < x.length; i++) {
      double povey = Math.pow(0.5 - 0.5 * Math.cos(2 * Math.PI * i / (x.length - 1)), 0.85);
      windowed[i] = povey * (x[i] - 0.97 * x[Math.max(i - 1, 0)]);
    }
    double[] power = new double[256];
    for (int bin = 0; bin < power.length; bin++) {
      double real = 0;
      double imaginary = 0;
      for (int i = 0; i < x.length; i++) {
        real += windowed[i] * COSINE[(bin * i) % 512];
        imaginary += windowed[i] * COSINE[(bin * i + 128) % 512];
      }
      power[bin] = real * real + imaginary * imaginary;
    }
    return power;
  }

  private static double[] logMel(int count, double[] power) {
    double step = (mel(8000) - mel(20)) / (count + 1);
    double[] bands = new double[count];
    for (int band = 0; band < count; band++) {
      double centre = mel(20) + (band + 1) * step;
      double sum = 0;
      for (int bin = 0; bin < power.length; bin++) {
        sum += power[bin] * Math.max(0, 1 - Math.abs(BIN_MEL[bin] - centre) / step);
      }
      bands[band] = flooredLog(sum);
    }
    return bands;
  }

  private static double[] cepstra(double[] bands, int count) {
    double[] cepstra = new double[count];
    for (int c = 0; c < count; c++) {
      for (int band = 0; band < bands.length; band++) {
        cepstra[c] += bands[band] * Math.cos(Math.PI * c * (band + 0.5) / bands.length);
      }
      double lifter = 1 + 11 * Math.sin(Math.PI * c / 22);
      cepstra[c] *= lifter * Math.sqrt((c == 0 ? 1.0 : 2.0) / bands.length);
    }
    return cepstra;
  }

  private static double mel(double hertz) {
    return 1127 * Math.log(1 + hertz / 700);
  }

  private static double flooredLog(double energy) {
    return Math.log(Math.max(energy, Math.ulp(1f)));
  }
}

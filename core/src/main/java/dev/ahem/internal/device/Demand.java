package dev.ahem.internal.device;

/**
 * What a job asks of a device.
 *
 * @param flops its rough number of floating-point operations; infinity if it has no end
 * @param widestLstm the most cells in one of its LSTM layers, or 0 without any
 */
public record Demand(double flops, int widestLstm) {
  public static final Demand NONE = of(0);

  /** Of a job without an LSTM. */
  public static Demand of(double flops) {
    return new Demand(flops, 0);
  }

  public Demand plus(Demand other) {
    return new Demand(flops + other.flops, Math.max(widestLstm, other.widestLstm));
  }
}

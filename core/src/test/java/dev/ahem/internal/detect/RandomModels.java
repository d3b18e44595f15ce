package dev.ahem.internal.detect;

import dev.ahem.internal.compute.FilterbankPlan;
import dev.ahem.internal.features.FeatureSettings;
import dev.ahem.internal.features.FrontEnd;
import dev.ahem.internal.model.Model;
import dev.ahem.internal.model.Objective;
import dev.ahem.internal.network.Topology;
import dev.ahem.internal.network.Weights;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Tiny untrained models, and audio in which they find many events. */
public final class RandomModels {
  private RandomModels() {}

  public static Model oneWay() {
    return model("12-8-3", "0");
  }

  static Model twoLayersOneWay() {
    return model("12-8-6-3", "0");
  }

  public static Model bidirectional() {
    return model("12-b8-3", "100");
  }

  private static Model model(String network, String meanAfter) {
    Map<String, String> features = FeatureSettings.plain(new FilterbankPlan(4, 0, false)).toMap();
    features.putAll(
        Map.of("stack", "3", "skip", "3", "mean-before", "100", "mean-after", meanAfter));
    Topology topology = Topology.parse(network);
    float[] weights = Weights.random(topology, 1, 0);
    Arrays.fill(weights, weights.length - 3, weights.length, 0); // No output is favoured.
    return new Model(
        FrontEnd.unscaled(FeatureSettings.fromMap(features)),
        topology,
        weights,
        Objective.FRAMES,
        List.of(Model.GARBAGE, "laughter", "filler"),
        List.of("laughter", "filler"),
        Map.of(),
        Map.of());
  }

  /** A sawtooth that changes its pitch and level every 5,000 samples. */
  public static float[] audio(long seed, int samples) {
    var random = new Random(seed);
    float[] audio = new float[samples];
    int period = 0;
    float level = 0;
    for (int i = 0; i < samples; i++) {
      if (i % 5_000 == 0) {
        period = random.nextInt(3, 60);
        level = (float) Math.pow(0.01, random.nextDouble());
      }
      audio[i] = level * (i % period) / period;
    }
    return audio;
  }
}

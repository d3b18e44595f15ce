package dev.ahem.bench;

import dev.ahem.AhemException;
import dev.ahem.internal.compute.Backend;
import dev.ahem.internal.compute.FilterbankPlan;
import dev.ahem.internal.compute.Ragged;
import dev.ahem.internal.network.Topology;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A workload's kind and sizes, written as {@code kmeans:3000000,20,14}. */
public final class Shape {
  public static final List<String> FORMS =
      List.of(
          "mfcc:CLIPS,SAMPLES",
          "kmeans:POINTS,DIMS,K",
          "ctc:BATCH,FRAMES,CLASSES,LABELS",
          "infer:BATCH,FRAMES,NETWORK",
          "train:BATCH,FRAMES,NETWORK",
          "train-ctc:BATCH,FRAMES,NETWORK,LABELS");

  /** The same as in bench/peers/peers.py. */
  private static final String[][] STANDARD = {
    {"mfcc-1", "mfcc:1,176000"},
    {"mfcc-256", "mfcc:256,176000"},
    {"kmeans-3m-20-14", "kmeans:3000000,20,14"},
    {"kmeans-300k-123-256", "kmeans:300000,123,256"},
    {"ctc-events", "ctc:64,1100,4,7"},
    {"ctc-characters", "ctc:64,500,89,80"},
    {"infer-lstm50-1", "infer:1,1100,21-50-3"},
    {"infer-lstm50-64", "infer:64,1100,21-50-3"},
    {"infer-blstm2x128-1", "infer:1,1100,40-2xb128-4"},
    {"infer-blstm2x128-32", "infer:32,1100,40-2xb128-4"},
    {"infer-blstm5x256-8", "infer:8,1100,123-5xb256-4"},
    {"train-lstm50-32", "train:32,1100,21-50-3"},
    {"train-blstm2x128-32", "train-ctc:32,1100,40-2xb128-4,7"},
  };

  private static final int MAX_SIZE = 1_000_000_000;

  private final String name;
  private final Function<Backend, Workload> workload;

  /** {@code scale} multiplies the first size. */
  public static List<Shape> standard(double scale) {
    return Stream.of(STANDARD).map(row -> new Shape(row[0], row[1], scale)).toList();
  }

  /** Reads one of the {@link #FORMS}; the text is also the shape's name. */
  public static Shape parse(String text, double scale) {
    return new Shape(text, text, scale);
  }

  private Shape(String name, String text, double scale) {
    this.name = name;
    String[] words = text.split("[:,]", -1);
    if (FORMS.stream()
        .map(form -> form.split("[:,]", -1))
        .noneMatch(form -> form[0].equals(words[0]) && form.length == words.length)) {
      throw new AhemException("'" + text + "' is none of " + String.join(", ", FORMS));
    }
    int count = (int) Math.max(1, Math.rint(size(words[1], 1) * scale));
    int second = size(words[2], words[0].equals("mfcc") ? FilterbankPlan.WINDOW : 1);
    workload =
        switch (words[0]) {
          case "mfcc" -> backend -> new MfccWorkload(backend, count, second);
          case "kmeans" -> {
            int k = size(words[3], 1);
            yield backend -> new AssignmentWorkload(backend, count, second, k);
          }
          case "ctc" -> {
            int classes = size(words[3], 2);
            int labels = size(words[4], 1);
            yield backend ->
                new CtcWorkload(backend, Ragged.uniform(count, second), classes, labels);
          }
          case "infer" -> {
            Topology topology = Topology.parse(words[3]);
            yield backend -> new NetworkWorkload(backend, Ragged.uniform(count, second), topology);
          }
          default -> {
            Topology topology = Topology.parse(words[3]);
            int labels = words[0].equals("train") ? 0 : size(words[4], 1);
            yield backend ->
                new TrainingWorkload(backend, Ragged.uniform(count, second), topology, labels);
          }
        };
  }

  private int size(String word, int least) {
    long value = word.matches("\\d{1,10}") ? Long.parseLong(word) : -1;
    if (value < least || value > MAX_SIZE) {
      throw new AhemException(
          "in '%s', '%s' is not a number from %d to %d".formatted(name, word, least, MAX_SIZE));
    }
    return (int) value;
  }

  public String name() {
    return name;
  }

  Workload on(Backend backend) {
    return workload.apply(backend);
  }
}

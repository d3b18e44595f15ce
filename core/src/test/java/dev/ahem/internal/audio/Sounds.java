package dev.ahem.internal.audio;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Signals and files for the audio tests. */
final class Sounds {
  private Sounds() {}

  static float[] tone(double hertz, int rate, int samples) {
    float[] tone = new float[samples];
    for (int i = 0; i < samples; i++) {
      tone[i] = (float) (0.5 * Math.sin(2 * Math.PI * hertz * i / rate));
    }
    return tone;
  }

  static float[] interleave(float[] left, float[] right) {
    float[] both = new float[2 * left.length];
    for (int i = 0; i < left.length; i++) {
      both[2 * i] = left[i];
      both[2 * i + 1] = right[i];
    }
    return both;
  }

  static Path wav(Path file, float[] interleaved, int rate, int channels, int bits)
      throws IOException {
    int frames = interleaved.length / channels;
    try (var writer = new WavWriter(Files.newOutputStream(file), rate, channels, bits, frames)) {
      writer.write(interleaved, frames);
      writer.finish();
    }
    return file;
  }

  /** All that is left of a source, interleaved. */
  static float[] drain(AudioSource source) {
    var all = new SampleBuffer(0);
    float[] block = new float[1000];
    for (int frames = source.read(block); frames >= 0; frames = source.read(block)) {
      all.accept(block, 0, frames * source.channels());
    }
    return all.toArray();
  }

  static float[] decode(Path file) {
    try (AudioSource source = AudioFiles.open(file)) {
      return drain(source);
    }
  }

  /** The largest difference, leaving out {@code edge} samples at each end. */
  static double largestError(float[] found, float[] expected, int edge) {
    double largest = 0;
    for (int i = edge; i < expected.length - edge; i++) {
      largest = Math.max(largest, Math.abs(found[i] - expected[i]));
    }
    return largest;
  }
}

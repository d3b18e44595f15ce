package dev.ahem.cli;

import dev.ahem.internal.audio.WavWriter;
import dev.ahem.internal.synthetic.SyntheticSpeech;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The launcher runs this once, to record the classes that a short {@code detect} loads. */
public final class Rehearsal {
  private Rehearsal() {}

  /** Takes the name of a file to use meanwhile. */
  public static void main(String[] args) throws IOException {
    Path clip = Path.of(args[0]);
    // Any rate but 16 kHz brings in the resampler.
    WavWriter.write(clip, SyntheticSpeech.corpus(1, 1, 4).get(0).samples(), 17_000);
    try {
      Main.prepare();
      Main.run(new String[] {"detect", clip.toString()}, System.in, System.out, System.err);
    } finally {
      Files.delete(clip);
    }
  }
}

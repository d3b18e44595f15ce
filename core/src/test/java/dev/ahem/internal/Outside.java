package dev.ahem.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Other people's programs and files. A test that needs one which is absent is skipped. */
public final class Outside {
  private Outside() {}

  public static Path data(String name) {
    String folder = System.getProperty("ahem.data", "");
    assumeFalse(folder.isEmpty(), "-Dahem.data names no folder of outside files");
    return Path.of(folder, name);
  }

  /** Returns what the program prints, and requires that it succeeds. */
  public static String run(Object... command) throws IOException, InterruptedException {
    Process process;
    try {
      process =
          new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      return abort(command[0] + " is not installed");
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}

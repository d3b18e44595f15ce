package dev.ahem.parity;

import static dev.ahem.parity.Compare.assertClose;
import static dev.ahem.parity.Compare.assertSameBits;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.ahem.AhemException;
import dev.ahem.internal.compute.*;
import dev.ahem.reference.Agreement;
import dev.ahem.reference.FilterbankReference;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterbankTest extends BackendCase {
  private static final FilterbankPlan MFCC = new FilterbankPlan(40, 20, false);
  private static final FilterbankPlan FBANK = new FilterbankPlan(40, 0, false);

  @Tag("sanitize")
  @ParameterizedTest
  @CsvSource({"40, 20, false, mfcc", "40, 0, false, fbank", "23, 0, true, fbankWithEnergy"})
  void agreesWithTorchaudio(int bands, int cepstra, boolean energy, String name) {
    FilterbankPlan plan = new FilterbankPlan(bands, cepstra, energy);
    float[] samples = PyTorch.floats("features.pcm");
    for (int i = 0; i < samples.length; i++) {
      samples[i] /= 32_768;
    }
    Ragged clip = Ragged.of(samples.length);
    double[] expected = PyTorch.doubles("features." + name);
    assertClose("reference", FilterbankReference.features(plan, samples, clip), expected, 1e-5);
    assertClose(name, compute(plan, samples, clip), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "40, 20, false, 0", "40, 20, true, 1", "40, 0, true, 3", "1, 1, false, 2",
    "23, 13, true, 0", "33, 33, true, 1", "80, 0, false, 0", "120, 70, true, 0"
  })
  void agreesWithTheReference(int bands, int cepstra, boolean energy, int offset) {
    misalignment = offset;
    Ragged clips = Ragged.of(399, 400, 0, 559, 6001, 560, 1);
    check(new FilterbankPlan(bands, cepstra, energy), gaussian(clips.rows(), 0.1), clips);
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "399, 0", "400, 1", "559, 1", "560, 2"})
  void writesOnlyWholeFrames(int samples, int frames) {
    assertThat(FilterbankPlan.frames(samples)).isEqualTo(frames);
    check(MFCC, gaussian(samples, 0.1), Ragged.of(samples));
  }

  @Test
  void takesAnEmptyBatch() {
    check(MFCC, new float[0], Ragged.of());
  }

  @Test
  void silenceIsTheLogOfEpsilon() {
    float[] features = compute(new FilterbankPlan(40, 0, true), new float[560], Ragged.of(560));
    assertClose("silence", features, Agreement.widen(filled(2 * 41, -15.942385f)), 1e-6);
  }

  /** An FFT that pairs two real frames would leak the loud one into the quiet one. */
  @Test
  void quietFramesBesideLoudOnesKeepTheirPrecision() {
    Ragged clips = Ragged.uniform(6, 400);
    float[] samples = gaussian(clips.rows(), 1);
    for (int i = 0; i < samples.length; i++) {
      samples[i] *= i / 400 % 2 == 0 ? 0.5f : 1e-6f;
    }
    check(FBANK, samples, clips);
  }

  @Test
  void aFrameHasTheSameBitsAloneInABatchAndInAnyChunk() {
    int frames = 37;
    float[] samples = gaussian(400 + 160 * (frames - 1), 0.1);
    Filterbank filterbank = own(backend.filterbank(MFCC));
    float[] whole = compute(filterbank, MFCC, samples, Ragged.of(samples.length));
    for (int[] chunk : new int[][] {{0, 1}, {36, 37}, {1, 18}, {7, 37}, {16, 33}}) {
      float[] part = Arrays.copyOfRange(samples, 160 * chunk[0], 160 * chunk[1] + 240);
      float[] expected = Arrays.copyOfRange(whole, 20 * chunk[0], 20 * chunk[1]);
      assertSameBits("alone", compute(filterbank, MFCC, part, Ragged.of(part.length)), expected);

      Ragged clips = Ragged.of(721, part.length, 403);
      float[] batch = gaussian(clips.rows(), 0.9);
      System.arraycopy(part, 0, batch, 721, part.length);
      float[] all = compute(filterbank, MFCC, batch, clips);
      assertSameBits("in a batch", Arrays.copyOfRange(all, 3 * 20, all.length - 20), expected);
    }
  }

  @Test
  void anEmptyMelFilterIsRefused() {
    assertThatThrownBy(() -> new FilterbankPlan(128, 0, false))
        .isInstanceOf(AhemException.class)
        .hasMessageContaining("empty");
  }

  @Tag("large")
  @ParameterizedTest
  @CsvSource({"1, 176000", "256, 176000", "70001, 477", "1, 30000001"})
  void agreesOnFramesSpreadOverALargeBatch(int count, int length) {
    Ragged clips = Ragged.uniform(count, length);
    float[] samples = new float[clips.rows()];
    for (int i = 0; i < samples.length; i++) {
      samples[i] = random.nextFloat() - 0.5f;
    }
    float[] features = compute(MFCC, samples, clips);
    assertThat(Compare.dot(features, features)).isFinite();
    int perClip = FilterbankPlan.frames(length);
    for (int i = 0; i <= 500; i++) {
      int row = (int) (((long) count * perClip - 1) * i / 500);
      int start = clips.offset(row / perClip) + 160 * (row % perClip);
      assertClose(
          "frame " + row,
          Arrays.copyOfRange(features, 20 * row, 20 * row + 20),
          FilterbankReference.frame(MFCC, samples, start));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"conversation", "clips/an4/dev"})
  void agreesOnRealAudio(String folder) throws Exception {
    String data = System.getProperty("ahem.data", "");
    assumeFalse(data.isEmpty(), "ahem.data names no folder of recordings");
    Path recording;
    try (Stream<Path> files = Files.walk(Path.of(data, folder))) {
      recording = files.filter(f -> f.toString().endsWith(".flac")).sorted().findFirst().get();
    }
    float[] samples = firstTwoSeconds(recording);
    assertThat(samples).hasSizeGreaterThan(8000);
    check(MFCC, samples, Ragged.of(samples.length));
    check(FBANK, samples, Ragged.of(samples.length));
  }

  private static float[] firstTwoSeconds(Path recording) throws Exception {
    String command = "ffmpeg -v error -i pipe: -t 2 -ar 16000 -ac 1 -f f32be pipe:";
    Process ffmpeg;
    try {
      ffmpeg = new ProcessBuilder(command.split(" ")).redirectInput(recording.toFile()).start();
    } catch (IOException e) {
      return abort("the ffmpeg program is not installed");
    }
    byte[] bytes = ffmpeg.getInputStream().readAllBytes();
    assertThat(ffmpeg.waitFor()).isZero();
    float[] samples = new float[bytes.length / Float.BYTES];
    ByteBuffer.wrap(bytes).asFloatBuffer().get(samples);
    return samples;
  }

  private void check(FilterbankPlan plan, float[] samples, Ragged clips) {
    double[] expected = FilterbankReference.features(plan, samples, clips);
    assertClose("features", compute(plan, samples, clips), expected);
  }

  private float[] compute(FilterbankPlan plan, float[] samples, Ragged clips) {
    return compute(own(backend.filterbank(plan)), plan, samples, clips);
  }

  private float[] compute(
      Filterbank filterbank, FilterbankPlan plan, float[] samples, Ragged clips) {
    Tensor features = output(FilterbankPlan.frames(clips).rows() * plan.width());
    filterbank.compute(input(samples), clips, features);
    return read(features);
  }
}

package dev.ahem.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ahem.Event;
import dev.ahem.internal.audio.WavWriter;
import dev.ahem.internal.corpus.Corpora;
import dev.ahem.internal.corpus.Corpus;
import dev.ahem.internal.model.ModelFile;
import dev.ahem.internal.synthetic.SyntheticClip;
import dev.ahem.internal.synthetic.SyntheticSpeech;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ahem mix} and {@code ahem train --banks}. */
class BanksCommandsTest {
  @TempDir Path folder;
  private Path banks;

  @BeforeEach
  void writeBanks() {
    banks = folder.resolve("banks");
    float[] speech = SyntheticSpeech.clip(1, 0, 3, List.of()).samples();
    WavWriter.write(banks.resolve("speech/a.wav"), speech, 16_000);
    SyntheticClip clip = SyntheticSpeech.clip(1, 0, 12, List.of("laughter"));
    Event laugh = clip.events().get(0);
    float[] samples =
        Arrays.copyOfRange(
            clip.samples(), (int) (laugh.start() * 16_000), (int) (laugh.end() * 16_000));
    WavWriter.write(banks.resolve("Woof/b.wav"), samples, 16_000);
  }

  @Test
  void mixWritesACorpusOfTheUsersOwnClasses() {
    Path output = folder.resolve("mixed");
    Run run =
        run("mix", banks, "-o", output, "--count", 5, "--set", "mix.bank.woof=event share=50");
    assertThat(run.code()).as(run.err()).isZero();
    Corpus corpus = Corpora.read(output);
    assertThat(corpus.recordings()).hasSize(5);
    assertThat(corpus.classes()).containsExactly("woof");
    assertThat(run("mix", banks, "-o", output).err()).contains("is not empty").hasLineCount(1);
  }

  @Test
  void trainingIsTheSameOnAnyThreads() {
    assertThat(train(banks, "one.ahem", "--threads", 1).code()).isZero();
    assertThat(train(banks, "three.ahem", "--threads", 3).code()).isZero();
    assertThat(folder.resolve("three.ahem")).hasSameBinaryContentAs(folder.resolve("one.ahem"));
    assertThat(ModelFile.read(folder.resolve("one.ahem")).classes()).containsExactly("woof");
  }

  @Test
  void aSpreadsheetsManifestGivesOnlyItsTrainingClips() throws IOException {
    Path manifest = banks.resolve("manifest.csv");
    Files.writeString(
        manifest,
        String.join(
            "\r\n",
            "\uFEFFMy clips",
            "File;Label;Split",
            "speech\\a.wav; Speech ;TRAIN",
            ";;",
            "Woof/b.wav;Snort;",
            "Woof/b.wav;Secret;test"));
    Run run = train(banks, "model.ahem");
    assertThat(run.code()).as(run.err()).isZero();
    assertThat(ModelFile.read(folder.resolve("model.ahem")).classes()).containsExactly("snort");
    assertThat(train(banks, "banks/manifest.csv").err()).contains("is an input");
  }

  @Test
  void badBanksGetOneLine() throws IOException {
    Path manifest = Files.writeString(banks.resolve("list.tsv"), "path\tlabel\nnone.wav\tspeech\n");
    assertRefused(train(manifest, "m"), "list.tsv, line 2", "none.wav");
    assertRefused(train(folder.resolve("nowhere"), "m"), "nowhere", "no such file");
    assertRefused(train(Files.createDirectory(folder.resolve("bare")), "m"), "bare", "neither");
    assertRefused(train(banks, "m", "--recipe", "lstm50"), "ahem mix");
    assertRefused(run("mix", banks, "-o", folder.resolve("o"), "--split", "dev"), "'dev'");
  }

  private static void assertRefused(Run run, String... parts) {
    assertThat(run.code()).isEqualTo(1);
    assertThat(run.err()).contains(parts).hasLineCount(1);
  }

  private Run train(Path place, String model, Object... more) {
    List<Object> arguments = new ArrayList<>(List.of("train", "--banks", place, "--epochs", 1));
    arguments.addAll(List.of("--set", "mix.examples=20", "--set", "network=in-b8-out"));
    arguments.addAll(List.of("-o", folder.resolve(model)));
    arguments.addAll(List.of(more));
    return run(arguments.toArray());
  }

  private static Run run(Object... given) {
    List<Object> arguments = new ArrayList<>(List.of(given));
    arguments.addAll(List.of("--device", "cpu", "--set", "mix.seconds=2"));
    for (String made : List.of("hesitation", "notes", "bump")) {
      arguments.addAll(List.of("--set", "mix.bank.@" + made + "=skip"));
    }
    return Run.of(arguments.toArray());
  }
}

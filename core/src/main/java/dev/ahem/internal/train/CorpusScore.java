package dev.ahem.internal.train;

import dev.ahem.internal.corpus.Corpus;
import dev.ahem.internal.corpus.Recording;
import dev.ahem.internal.decode.Decoder;
import dev.ahem.internal.decode.DecodingSettings;
import dev.ahem.internal.decode.GreedyCtc;
import dev.ahem.internal.decode.Posteriors;
import dev.ahem.internal.model.Model;
import dev.ahem.internal.network.Network;
import dev.ahem.internal.score.EventScorer;
import dev.ahem.internal.score.EventScores;
import dev.ahem.internal.score.FrameScorer;
import dev.ahem.internal.transcript.ErrorRate;
import dev.ahem.internal.transcript.Transcript;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The score that suits a scheme, on a corpus: timed F1, or without times F1 by count; accuracy on
 * the events' frames for the two-class protocol; and one minus the character error rate.
 *
 * @param features of the corpus's recordings, in order
 */
public record CorpusScore(Scheme scheme, Corpus corpus, FeatureSet features) implements DevScore {

  /** Whether the corpus has the labels that the score needs. */
  public static boolean canScore(Scheme scheme, List<String> classes, Corpus corpus) {
    if (scheme == Scheme.TRANSCRIPT) {
      return corpus.hasTranscripts();
    }
    return !Collections.disjoint(classes, corpus.classes())
        && (scheme != Scheme.EVENTS || corpus.timed());
  }

  @Override
  public String name() {
    return switch (scheme) {
      case EVENTS -> "accuracy";
      case TRANSCRIPT -> "1 - CER";
      default -> corpus.timed() ? "timed F1" : "count F1";
    };
  }

  @Override
  public double score(Model model, Network network) {
    return switch (scheme) {
      case EVENTS -> accuracy(model, network);
      case TRANSCRIPT -> 1 - errorRate(model, network);
      default -> meanF1(model, network);
    };
  }

  private double meanF1(Model model, Network network) {
    EventScorer scorer = new EventScorer(model.classes());
    DecodingSettings decoding = model.decodingSettings();
    each(
        model,
        network,
        (clip, found) -> scorer.add(clip.events(), Decoder.decode(decoding, found)));
    EventScores scores = scorer.scores();
    return (scores.hasTimes() ? scores.timed() : scores.count()).meanF1();
  }

  private double accuracy(Model model, Network network) {
    FrameScorer scorer = new FrameScorer(model.outputs(), model.classes());
    each(model, network, (clip, found) -> scorer.add(clip.events(), found.values(), found.step()));
    return scorer.scores().accuracy();
  }

  private double errorRate(Model model, Network network) {
    ErrorRate errors = new ErrorRate();
    each(
        model,
        network,
        (clip, found) -> {
          List<String> symbols =
              GreedyCtc.tokens(found).stream().map(t -> model.outputs().get(t.output())).toList();
          errors.add(Task.transcript(clip), new Transcript(symbols));
        });
    return errors.value();
  }

  private void each(Model model, Network network, BiConsumer<Recording, Posteriors> sink) {
    features.infer(
        network,
        (clip, outputs, timing) ->
            sink.accept(
                corpus.recordings().get(clip),
                new Posteriors(
                    Posteriors.exp(outputs),
                    features.rows(clip),
                    model.outputs().size(),
                    model.step(),
                    Posteriors.exp(timing))));
  }

  @Override
  public long fingerprint() {
    Fingerprint fingerprint = new Fingerprint().add(features.fingerprint());
    for (Recording recording : corpus.recordings()) {
      fingerprint.add(String.valueOf(recording.transcript()).hashCode());
      recording
          .events()
          .forEach(
              event ->
                  fingerprint
                      .add(event.label().hashCode())
                      .add(Double.doubleToLongBits(event.start()))
                      .add(Double.doubleToLongBits(event.end())));
    }
    return fingerprint.value();
  }
}

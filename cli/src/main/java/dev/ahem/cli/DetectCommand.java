package dev.ahem.cli;

import dev.ahem.AhemException;
import dev.ahem.Event;
import dev.ahem.internal.audio.AudioFiles;
import dev.ahem.internal.audio.AudioLimits;
import dev.ahem.internal.audio.AudioSource;
import dev.ahem.internal.compute.Backend;
import dev.ahem.internal.compute.BackendOptions;
import dev.ahem.internal.detect.Detection;
import dev.ahem.internal.detect.Engine;
import dev.ahem.internal.detect.Inputs;
import dev.ahem.internal.device.Backends;
import dev.ahem.internal.export.EventWriter;
import dev.ahem.internal.export.OutputFormat;
import dev.ahem.internal.io.FileErrors;
import dev.ahem.internal.model.Model;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Options;

/** {@code ahem detect}. */
final class DetectCommand implements Command {
  @Override
  public String arguments() {
    return "[--model MODEL] AUDIO|DIR|- ... [--format FORMAT] [-o PATH]";
  }

  @Override
  public Options options() {
    Options options =
        new Options()
            .addOption(Flags.output("PATH", "a file, or a folder for a file per recording"))
            .addOption(
                Flags.valued(
                    "format", "FORMAT", "tsv (default), json, textgrid, eaf, audacity, srt or vtt"))
            .addOption(Replacing.option())
            .addOption(Flags.valued("classes", "A,B", "report only these classes"))
            .addOption(Flags.valued("channel", "WHICH", "mix (default), each, or one from 1"));
    return Recordings.addTo(ModelFlags.addTo(options)).addOptions(DeviceFlags.options());
  }

  @Override
  public int run(Invocation call) {
    BackendOptions device = DeviceFlags.parse(call);
    int channel = channel(call);
    var recordings = new Recordings(call);
    Model model = ModelFlags.read(call);
    List<String> classes = ModelFlags.chosenClasses(call, model.classes());
    var run = new Run(call, recordings, classes, new DetectOutput(call, recordings, classes));
    recordings.problems.forEach(run::fail);
    double flops = Engine.flops(model, recordings.roughSeconds());
    try (Backend backend = Backends.open(device, flops, run.notes::add);
        var engine = new Engine(model, backend, device.threads())) {
      OutputFormat format = run.output.format;
      boolean inTiers = format == OutputFormat.TEXTGRID || format == OutputFormat.EAF;
      if (recordings.onlyStandardInput() && !inTiers && !run.output.inFolder()) {
        run.follow(engine, channel);
      } else {
        engine.run(Inputs.of(recordings.files.size(), run::open).withChannel(channel), run);
        run.output.finish();
      }
    }
    return run.failed ? 1 : 0;
  }

  private static int channel(Invocation call) {
    String text = call.text("channel", "mix");
    if (text.equalsIgnoreCase("mix") || text.equalsIgnoreCase("each")) {
      return text.equalsIgnoreCase("mix") ? AudioFiles.MIX : Inputs.EACH;
    }
    if (!text.matches("\\d+")) {
      throw new UsageException("--channel must be mix, each or a number, not '" + text + "'");
    }
    return call.integer("channel", 1, 1, AudioLimits.MAX_CHANNELS) - 1;
  }

  private static final class Run implements Engine.Listener {
    final Invocation call;
    final Recordings recordings;
    final List<String> classes;
    final DetectOutput output;

    /** Held until a recording works, so that a bad one alone gets one line. */
    final List<String> notes = new ArrayList<>();

    boolean failed;

    Run(Invocation call, Recordings recordings, List<String> classes, DetectOutput output) {
      this.call = call;
      this.recordings = recordings;
      this.classes = classes;
      this.output = output;
    }

    AudioSource open(int index) {
      output.requireSafe(index);
      return recordings.open(index);
    }

    @Override
    public void done(int index, Detection detection) {
      printNotes();
      if (detection.warning() != null) {
        call.complain(detection.warning());
      }
      try {
        output.add(index, detection);
      } catch (AhemException e) {
        fail(e);
      }
      call.requireOutput();
    }

    @Override
    public void failed(int index, AhemException problem) {
      fail(problem);
    }

    void fail(AhemException problem) {
      call.complain(String.valueOf(problem.getMessage()));
      failed = true;
    }

    private void printNotes() {
      notes.forEach(call.err()::println);
      notes.clear();
    }

    /** Writes each event as it ends, straight to its file, so that Ctrl-C loses none of them. */
    void follow(Engine engine, int channel) {
      Path file = output.file;
      try (AudioSource source = recordings.open(0)) {
        if (file == null) {
          follow(engine, source, channel, call.out());
        } else {
          Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
          try (OutputStream out = Files.newOutputStream(file)) {
            follow(engine, source, channel, out);
          }
          Replacing.markAsOurs(file);
        }
        if (source.warning() != null) {
          call.complain(source.warning());
        }
      } catch (IOException e) {
        throw writingFailed(e);
      }
    }

    private void follow(Engine engine, AudioSource source, int channel, OutputStream out)
        throws IOException {
      printNotes();
      int channels = channel == Inputs.EACH ? source.channels() : channel + 1;
      try (EventWriter writer = output.format.open(out, classes, channels)) {
        writer.begin("-");
        writer.flush();
        writer.end(engine.follow(source, channel, (event, number) -> write(writer, number, event)));
      }
    }

    private void write(EventWriter writer, int channel, Event event) {
      try {
        if (classes.contains(event.label())) {
          writer.event(channel, event);
          writer.flush();
          call.requireOutput();
        }
      } catch (IOException e) {
        throw writingFailed(e);
      }
    }

    private AhemException writingFailed(IOException e) {
      return FileErrors.of(Objects.toString(output.file, "standard output"), e);
    }
  }
}

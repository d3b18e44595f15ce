package dev.ahem.cli;

import dev.ahem.internal.mix.BankFiles;
import java.nio.file.Path;
import java.util.List;

/** Reads the banks that a command line names. */
final class BankFlags {
  private BankFlags() {}

  static BankFiles read(Invocation call, List<String> places, String split) {
    return new BankFiles(places.stream().map(Path::of).toList(), split, call.err()::println);
  }
}

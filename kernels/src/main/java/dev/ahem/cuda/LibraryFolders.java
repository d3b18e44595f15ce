package dev.ahem.cuda;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The folders in which NVIDIA's libraries are usually installed, the most deliberate first. */
final class LibraryFolders {
  /** An environment variable: the only folders to look in, separated by colons. */
  static final String OVERRIDE = "AHEM_CUDA_PATH";

  /** The same as a system property, which takes precedence. */
  static final String OVERRIDE_PROPERTY = "ahem.cuda.path";

  private static final List<String> SYSTEM =
      List.of(
          "usr/lib/x86_64-linux-gnu",
          "usr/lib64",
          "usr/lib",
          "usr/lib/wsl/lib",
          "usr/local/nvidia/lib64",
          "run/opengl-driver/lib");

  private final Map<String, String> environment;
  private final Set<Path> folders = new LinkedHashSet<>();

  /** {@code root} is the file system's, except in tests. */
  LibraryFolders(Map<String, String> environment, Path root) {
    this.environment = environment;
    if (environment.containsKey(OVERRIDE)) {
      folders.addAll(paths(OVERRIDE));
      return;
    }
    folders.addAll(paths("LD_LIBRARY_PATH"));
    addSystem(root);
    addToolkits(root);
    paths("CONDA_PREFIX").forEach(prefix -> folders.add(prefix.resolve("lib")));
    pythonPrefixes(root).forEach(this::addPipPackages);
    // A toolkit's stubs satisfy the linker and then fail every call.
    folders.removeIf(folder -> folder.endsWith("stubs"));
  }

  static LibraryFolders ofThisProcess() {
    String chosen = System.getProperty(OVERRIDE_PROPERTY);
    return new LibraryFolders(
        chosen == null ? System.getenv() : Map.of(OVERRIDE, chosen), Path.of("/"));
  }

  /** Every file of this name, best first. */
  List<Path> find(String name) {
    return folders.stream()
        .map(folder -> folder.resolve(name))
        .filter(Files::isRegularFile)
        .toList();
  }

  private void addSystem(Path root) {
    for (Path file : list(root.resolve("etc/ld.so.conf.d"), "*.conf")) {
      for (String line : lines(file)) {
        if (line.startsWith("/")) {
          folders.add(root.resolve(line.strip().substring(1)));
        }
      }
    }
    SYSTEM.forEach(folder -> folders.add(root.resolve(folder)));
  }

  private void addToolkits(Path root) {
    List<Path> toolkits = paths("CUDNN_HOME", "CUDNN_PATH", "CUDA_HOME", "CUDA_PATH");
    toolkits.addAll(list(root.resolve("usr/local"), "cuda*"));
    toolkits.add(root.resolve("opt/cuda"));
    for (Path toolkit : toolkits) {
      folders.add(toolkit.resolve("lib64"));
      folders.add(toolkit.resolve("lib"));
    }
  }

  private List<Path> pythonPrefixes(Path root) {
    List<Path> prefixes = paths("VIRTUAL_ENV", "CONDA_PREFIX");
    for (Path bin : paths("PATH")) {
      // A virtual environment's python is a link out of it, so links are not followed.
      if (Files.exists(bin.resolve("python3")) && bin.getParent() != null) {
        prefixes.add(bin.getParent());
      }
    }
    for (Path home : paths("HOME")) {
      prefixes.add(home.resolve(".local"));
      prefixes.addAll(list(home.resolve(".pyenv/versions"), "*"));
    }
    prefixes.add(root.resolve("usr/local"));
    return prefixes;
  }

  /** CUDA 12's wheels have a folder each, such as nvidia/cublas; most of 13's share nvidia/cu13. */
  private void addPipPackages(Path prefix) {
    for (Path python : list(prefix.resolve("lib"), "python3*")) {
      for (Path packages : list(python, "{site,dist}-packages")) {
        list(packages.resolve("nvidia"), "*").forEach(wheel -> folders.add(wheel.resolve("lib")));
      }
    }
  }

  /** Relative entries are dropped: the working folder is no place to load code from. */
  private List<Path> paths(String... variables) {
    return new ArrayList<>(
        Stream.of(variables)
            .flatMap(variable -> Stream.of(environment.getOrDefault(variable, "").split(":")))
            .filter(entry -> entry.startsWith("/"))
            .map(Path::of)
            .toList());
  }

  private static List<Path> list(Path folder, String glob) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder, glob)) {
      stream.forEach(entries::add);
    } catch (IOException e) {
      return List.of(); // Most of the usual places do not exist.
    }
    Collections.sort(entries);
    return entries;
  }

  private static List<String> lines(Path file) {
    try {
      return Files.readAllLines(file);
    } catch (IOException e) {
      return List.of();
    }
  }
}

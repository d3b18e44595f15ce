package dev.ahem.cuda;

import dev.ahem.AhemException;
import dev.ahem.internal.io.FileErrors;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Loads JCuda's own native code. Left alone, it unpacks to a fixed name in the shared temporary
 * folder and loads whatever it finds there; here it gets a private folder for that moment.
 */
final class Bindings {
  private static final String TEMPORARY_FOLDER = "java.io.tmpdir";

  private Bindings() {}

  /** Initialises a JCuda class. The library that it binds must be loaded already. */
  static synchronized void initialise(Class<?> binding) {
    String shared = System.getProperty(TEMPORARY_FOLDER);
    try {
      File folder = Files.createTempDirectory("ahem-jcuda").toFile();
      try {
        // The JDK reads the property once, on first use: that must not fall within the swap.
        File.createTempFile("first", null, folder);
        System.setProperty(TEMPORARY_FOLDER, folder.getPath());
        Class.forName(binding.getName(), true, binding.getClassLoader());
      } finally {
        System.setProperty(TEMPORARY_FOLDER, shared);
        delete(folder.toPath());
      }
    } catch (IOException e) {
      throw FileErrors.of(Path.of(shared), e);
    } catch (ClassNotFoundException | LinkageError e) {
      throw new AhemException(
          "%s did not load from %s (java.io.tmpdir), which must allow programs to run"
              .formatted(binding.getSimpleName(), shared),
          e);
    }
  }

  /** Linux keeps a loaded library after its file has gone, so even a kill leaves nothing. */
  private static void delete(Path folder) throws IOException {
    try (var files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}

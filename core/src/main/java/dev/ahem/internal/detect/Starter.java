package dev.ahem.internal.detect;

import dev.ahem.AhemException;
import dev.ahem.internal.io.FileErrors;
import dev.ahem.internal.model.Model;
import dev.ahem.internal.model.ModelFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** The model that ships in the jar. */
public final class Starter {
  /** What users write in place of a model's path. */
  public static final String NAME = "starter";

  private Starter() {}

  public static Model read() {
    try (InputStream in = Starter.class.getResourceAsStream("/dev/ahem/starter.ahem")) {
      if (in == null) {
        throw new AhemException("the starter model is missing from this build; name a model");
      }
      return ModelFile.read(in, NAME);
    } catch (IOException e) {
      throw FileErrors.of(NAME, e);
    }
  }

  /** The model in a file, or the starter for its {@link #NAME}. */
  public static Model orFile(String name) {
    return name.equals(NAME) ? read() : ModelFile.read(Path.of(name));
  }
}

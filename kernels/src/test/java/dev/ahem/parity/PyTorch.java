package dev.ahem.parity;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The arrays that src/test/python/make_fixtures.py wrote. */
final class PyTorch {
  private static final JsonMapper JSON = new JsonMapper();
  private static final JsonNode ARRAYS = load();

  private PyTorch() {}

  private static JsonNode load() {
    try (InputStream in = PyTorch.class.getResourceAsStream("pytorch.json")) {
      return JSON.readTree(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static double[] doubles(String name) {
    return JSON.treeToValue(ARRAYS.required(name), double[].class);
  }

  static float[] floats(String name) {
    return JSON.treeToValue(ARRAYS.required(name), float[].class);
  }

  static int[] ints(String name) {
    return JSON.treeToValue(ARRAYS.required(name), int[].class);
  }
}

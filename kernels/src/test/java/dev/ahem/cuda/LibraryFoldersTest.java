package dev.ahem.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the search is for Linux's paths")
class LibraryFoldersTest {
  private static final String NAME = "libcudnn.so.9";

  @TempDir Path root;

  private Path create(String folder, String name) throws IOException {
    return Files.createFile(Files.createDirectories(root.resolve(folder)).resolve(name));
  }

  private List<Path> find(Map<String, String> environment) {
    return new LibraryFolders(environment, root).find(NAME);
  }

  @ParameterizedTest
  @CsvSource({
    "UNUSED, any, usr/lib/x86_64-linux-gnu",
    "UNUSED, any, usr/local/cuda-12.4/lib64",
    "UNUSED, any, usr/local/lib/python3.11/dist-packages/nvidia/cudnn/lib",
    "LD_LIBRARY_PATH, mine, mine",
    "CUDA_HOME, toolkit, toolkit/lib64",
    "CONDA_PREFIX, conda, conda/lib",
    "CONDA_PREFIX, conda, conda/lib/python3.10/site-packages/nvidia/cudnn/lib",
    "VIRTUAL_ENV, venv, venv/lib/python3.12/site-packages/nvidia/cu13/lib",
    "PATH, python/bin, python/lib/python3.12/site-packages/nvidia/cudnn/lib",
    "HOME, me, me/.local/lib/python3.9/site-packages/nvidia/cudnn/lib",
    "HOME, me, me/.pyenv/versions/3.11.7/lib/python3.11/site-packages/nvidia/cudnn/lib",
  })
  void findsTheUsualPlaces(String variable, String value, String folder) throws IOException {
    create("python/bin", "python3");
    Path library = create(folder, NAME);
    assertThat(find(Map.of(variable, root.resolve(value).toString()))).containsExactly(library);
  }

  @Test
  void theLoadersPathComesFirstAndStubsNever() throws IOException {
    Files.writeString(create("etc/ld.so.conf.d", "site.conf"), "# ours\n/site/lib\n");
    create("stubs", NAME);
    List<Path> expected =
        List.of(create("mine", NAME), create("site/lib", NAME), create("opt/cuda/lib64", NAME));
    assertThat(find(Map.of("LD_LIBRARY_PATH", root + "/stubs::" + root + "/mine")))
        .isEqualTo(expected);
  }

  @Test
  void anOverrideReplacesTheSearch() throws IOException {
    create("usr/lib", NAME);
    Path chosen = create("chosen", NAME);
    assertThat(find(Map.of(LibraryFolders.OVERRIDE, root + "/chosen"))).containsExactly(chosen);
    assertThat(find(Map.of(LibraryFolders.OVERRIDE, ""))).isEmpty();
  }
}

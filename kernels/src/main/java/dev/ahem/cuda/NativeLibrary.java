package dev.ahem.cuda;

import dev.ahem.AhemException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import jcuda.driver.JCudaDriver;
import jcuda.jcublas.JCublas2;
import jcuda.jcudnn.JCudnn;
import jcuda.libraryPropertyType;

/** NVIDIA's libraries. Load one before touching the JCuda class that binds it. */
public enum NativeLibrary {
  DRIVER(
      "the NVIDIA driver",
      "libcuda.so.1",
      "install NVIDIA's driver, version 525 or later; in a container, pass --gpus all"),
  CUBLAS("cuBLAS 12", "libcublas.so.12", "pip install nvidia-cublas-cu12"),
  CUDNN("cuDNN 9", "libcudnn.so.9", "pip install nvidia-cudnn-cu12");

  /**
   * What came of looking for a library.
   *
   * @param detail its version and file, or what is wrong
   * @param remedy how to get it; empty when it is loaded
   */
  public record Status(boolean loaded, String detail, String remedy) {}

  private static final Map<NativeLibrary, Status> STATUSES = new EnumMap<>(NativeLibrary.class);
  private static final LibraryFolders FOLDERS = LibraryFolders.ofThisProcess();

  private final String title;
  private final String fileName;
  private final String remedy;

  NativeLibrary(String title, String fileName, String remedy) {
    this.title = title;
    this.fileName = fileName;
    this.remedy = remedy;
  }

  /** Loads the library and its binding, once in a process. Never throws. */
  public Status load() {
    synchronized (STATUSES) {
      Status status = STATUSES.get(this);
      if (status == null) {
        status = attempt(); // Not in computeIfAbsent: cuDNN's attempt loads the driver.
        STATUSES.put(this, status);
      }
      return status;
    }
  }

  /**
   * Loads the library.
   *
   * @throws AhemException naming what is missing and how to get it
   */
  public void require() {
    Status status = load();
    if (!status.loaded()) {
      throw new AhemException(status.detail() + "; " + status.remedy());
    }
  }

  /** The files that {@link #load} would try, in order. */
  List<Path> candidates() {
    return FOLDERS.find(fileName);
  }

  private Status attempt() {
    String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!system.equals("Linux on amd64")) {
      return new Status(false, "CUDA needs Linux on x86-64, not " + system, "use --device cpu");
    }
    try {
      Path file = loadFirst(title, fileName);
      String version =
          switch (this) {
            case DRIVER -> bindDriver();
            case CUBLAS -> bindCublas();
            case CUDNN -> bindCudnn(file);
          };
      return new Status(true, version + " (" + file + ")", "");
    } catch (AhemException | LinkageError e) {
      return new Status(false, String.valueOf(e.getMessage()), remedy);
    }
  }

  private static String bindDriver() {
    Bindings.initialise(JCudaDriver.class);
    return "CUDA " + driverVersion() / 1000 + "." + driverVersion() % 1000 / 10;
  }

  private static int driverVersion() {
    int[] version = {0};
    JCudaDriver.cuDriverGetVersion(version);
    return version[0];
  }

  private static String bindCublas() {
    Bindings.initialise(JCublas2.class);
    int[] major = {0};
    int[] minor = {0};
    JCublas2.cublasGetProperty(libraryPropertyType.MAJOR_VERSION, major);
    JCublas2.cublasGetProperty(libraryPropertyType.MINOR_VERSION, minor);
    return "cuBLAS " + major[0] + "." + minor[0];
  }

  /** cuDNN opens its parts by name when it first needs them, and aborts if one is missing. */
  private static String bindCudnn(Path file) {
    for (String part : List.of("graph", "ops", "adv")) {
      System.load(file.resolveSibling("libcudnn_" + part + ".so.9").toString());
    }
    Bindings.initialise(JCudnn.class);
    long cuda = JCudnn.cudnnGetCudartVersion() / 1000;
    if (DRIVER.load().loaded() && cuda > driverVersion() / 1000) {
      throw new AhemException(file + " is for CUDA " + cuda + ", which is newer than the driver");
    }
    loadFirst("cuBLASLt, which cuDNN needs,", "libcublasLt.so." + cuda);
    String compiler = "libnvrtc.so." + cuda;
    if (!FOLDERS.find(compiler).isEmpty()) {
      loadFirst("NVRTC", compiler);
    }
    long version = JCudnn.cudnnGetVersion();
    return "cuDNN " + version / 10_000 + "." + version / 100 % 100 + "." + version % 100;
  }

  /** Once a library is loaded by its path, whatever asks for it by name gets that copy. */
  private static Path loadFirst(String title, String fileName) {
    String problem = title + " was not found (" + fileName + ")";
    for (Path file : FOLDERS.find(fileName)) {
      try {
        System.load(file.toString());
        return file;
      } catch (UnsatisfiedLinkError e) {
        problem = title + " did not load: " + e.getMessage(); // A 32-bit copy may come first.
      }
    }
    throw new AhemException(problem);
  }
}

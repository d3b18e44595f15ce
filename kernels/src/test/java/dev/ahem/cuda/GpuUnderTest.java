package dev.ahem.cuda;

import static org.junit.jupiter.api.extension.ConditionEvaluationResult.disabled;
import static org.junit.jupiter.api.extension.ConditionEvaluationResult.enabled;

import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Provides the GPU that the build names in {@code ahem.test.gpu}, or says why tests are skipped.
 */
public final class GpuUnderTest implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String gpu = System.getProperty("ahem.test.gpu", "none");
    return switch (gpu) {
      case "none" -> enabled("tests open what they need");
      case "emulated" -> emulated();
      case "emulated-without-cublas" -> emulated("cublas");
      case "if-present" -> real();
      default -> throw new IllegalArgumentException("ahem.test.gpu=" + gpu);
    };
  }

  private static ConditionEvaluationResult emulated(String... hiddenLibraries) {
    return Emulator.install(hiddenLibraries)
        ? enabled("on the emulator")
        : disabled("the emulator needs Linux on x86-64 and g++");
  }

  private static ConditionEvaluationResult real() {
    NativeLibrary.Status driver = NativeLibrary.DRIVER.load();
    if (!driver.loaded()) {
      return disabled(driver.detail());
    }
    return JCudaDriver.cuInit(0) == CUresult.CUDA_ERROR_NO_DEVICE
        ? disabled("the driver sees no GPU")
        : enabled("on a GPU");
  }
}

package dev.ahem.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import jcuda.Pointer;
import jcuda.jcudnn.JCudnn;
import jcuda.jcudnn.cudnnDropoutDescriptor;
import jcuda.jcudnn.cudnnRNNDataDescriptor;
import jcuda.jcudnn.cudnnRNNDescriptor;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What cuDNN's descriptors accept, as observed on 9.19. This runs on the stand-in, or with {@code
 * ahem.test.gpu} set on the real library, which needs no card for it.
 */
class CudnnRulesTest {
  @BeforeAll
  static void loadCudnn() {
    if (System.getProperty("ahem.test.gpu") == null) {
      Emulator.require();
    }
    assumeTrue(NativeLibrary.CUDNN.load().loaded(), NativeLibrary.CUDNN.load().detail());
  }

  private static void assertStatus(int status, String expected) {
    assertThat(JCudnn.cudnnGetErrorString(status)).isEqualTo("CUDNN_STATUS_" + expected);
  }

  /** Layout 1 is packed; 0 and 2 are padded. */
  @ParameterizedTest
  @CsvSource({
    "0, 3, 2 3, SUCCESS",
    "2, 4, 3 0, SUCCESS",
    "0, 2, 3 2, BAD_PARAM",
    "0, 3, 3 -1, BAD_PARAM",
    "0, 0, 0, BAD_PARAM",
    "1, 3, 3 2, SUCCESS",
    "1, 3, 2 3, BAD_PARAM",
    "1, 4, 3 2, BAD_PARAM",
    "1, 3, 3 0, BAD_PARAM",
    "3, 3, 3 2, BAD_PARAM",
    "0, 65535, 65535, SUCCESS",
    "0, 65536, 65536, NOT_SUPPORTED",
  })
  void dataDescriptors(int layout, int steps, String lengths, String expected) {
    int[] each = Arrays.stream(lengths.split(" ")).mapToInt(Integer::parseInt).toArray();
    var data = new cudnnRNNDataDescriptor();
    JCudnn.cudnnCreateRNNDataDescriptor(data);
    int status =
        JCudnn.cudnnSetRNNDataDescriptor(
            data, 0, layout, steps, each.length, 3, each, new Pointer());
    JCudnn.cudnnDestroyRNNDataDescriptor(data);
    assertStatus(status, expected);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 5, 7, 1, SUCCESS",
    "3, 5, 7, 0, SUCCESS",
    "4, 5, 7, 1, BAD_PARAM",
    "0, 0, 7, 1, BAD_PARAM",
    "0, 5, 0, 1, BAD_PARAM",
    "0, 5, 8, 1, NOT_SUPPORTED",
    "0, 5, 7, 2, BAD_PARAM",
  })
  void layersOfSevenCells(int algorithm, int inputs, int projection, int flags, String expected) {
    var rnn = new cudnnRNNDescriptor();
    var dropout = new cudnnDropoutDescriptor();
    JCudnn.cudnnCreateRNNDescriptor(rnn);
    JCudnn.cudnnCreateDropoutDescriptor(dropout);
    int status =
        JCudnn.cudnnSetRNNDescriptor_v8(
            rnn, algorithm, 2, 2, 1, 0, 0, 0, 3, inputs, 7, projection, 1, dropout, flags);
    JCudnn.cudnnDestroyDropoutDescriptor(dropout);
    JCudnn.cudnnDestroyRNNDescriptor(rnn);
    assertStatus(status, expected);
  }
}

package dev.ahem.cuda;

import static jcuda.driver.CUevent_flags.CU_EVENT_DISABLE_TIMING;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import dev.ahem.internal.compute.FilterbankPlan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/**
 * Copies from Java arrays to the device through a ring of pinned memory. An upload returns at once,
 * and the host waits only when it is a whole ring ahead of the card.
 */
final class Uploads {
  private static final int SEGMENTS = 4;
  private static final int SEGMENT_BYTES = 2 << 20;
  private static final int PIECE = SEGMENT_BYTES / Float.BYTES;
  private static final int ALIGNMENT = 256;
  private static final int PCM_PIECE = 1 << 18;
  private static final ThreadLocal<short[]> PCM =
      ThreadLocal.withInitial(() -> new short[PCM_PIECE]);

  private final Gpu gpu;
  private final Launcher launcher;
  private final PinnedMemory ring;
  private final CUevent[] segmentDone = new CUevent[SEGMENTS];

  // Audio crosses on a stream of its own, beside the kernels, into the ring's twin on the device.
  private final CUstream audioStream;
  private final CUevent audioArrived;
  private final DeviceMemory deviceRing;

  private int segment;
  private int used;

  Uploads(Gpu gpu, Launcher launcher) {
    this.gpu = gpu;
    this.launcher = launcher;
    ring = PinnedMemory.allocate(gpu, SEGMENTS * SEGMENT_BYTES);
    for (int i = 0; i < SEGMENTS; i++) {
      segmentDone[i] = gpu.newEvent(CU_EVENT_DISABLE_TIMING);
    }
    audioStream = gpu.newStream();
    audioArrived = gpu.newEvent(CU_EVENT_DISABLE_TIMING);
    deviceRing = new DeviceMemory(gpu);
  }

  void upload(long address, float[] source, int from, int count) {
    upload(address, count, (pinned, done, n) -> pinned.asFloatBuffer().put(source, from + done, n));
  }

  void upload(long address, int[] source, int from, int count) {
    upload(address, count, (pinned, done, n) -> pinned.asIntBuffer().put(source, from + done, n));
  }

  private void upload(long address, int count, PinnedMemory.Piece piece) {
    for (int done = 0; done < count; done += PIECE) {
      int n = Math.min(PIECE, count - done);
      int at = claim(n * Float.BYTES);
      piece.copy(view(at), done, n);
      send(at, Address.at(address, done), n * Float.BYTES, gpu.stream);
    }
  }

  /** Sends 16 bits a sample wherever that loses nothing. Takes the GPU's lock only to send. */
  void uploadSamples(long address, float[] source, int from, int count) {
    short[] pcm = PCM.get();
    for (int done = 0; done < count; done += pcm.length) {
      int n = Math.min(pcm.length, count - done);
      int first = from + done;
      long to = Address.at(address, done);
      gpu.run(
          "an audio upload",
          narrow(source, first, n, pcm)
              ? () -> uploadPcm(to, pcm, n)
              : () -> upload(to, source, first, n));
    }
  }

  private static boolean narrow(float[] source, int from, int count, short[] pcm) {
    for (int i = 0; i < count; i++) {
      float scaled = source[from + i] * FilterbankPlan.SAMPLE_SCALE;
      pcm[i] = (short) scaled;
      if (pcm[i] != scaled) {
        return false;
      }
    }
    return true;
  }

  private void uploadPcm(long address, short[] pcm, int count) {
    long twin = deviceRing.reserveBytes((long) SEGMENTS * SEGMENT_BYTES);
    int at = claim(count * Short.BYTES);
    view(at).asShortBuffer().put(pcm, 0, count);
    send(at, twin + at, count * Short.BYTES, audioStream);
    gpu.check(cuEventRecord(audioArrived, audioStream), "cuEventRecord");
    gpu.check(cuStreamWaitEvent(gpu.stream, audioArrived, 0), "cuStreamWaitEvent");
    launcher
        .kernel("elementwise", "widen_samples")
        .pointer(twin + at)
        .pointer(address)
        .integer(count)
        .launchOver(count);
  }

  private void send(int at, long address, int bytes, CUstream stream) {
    gpu.check(
        cuMemcpyHtoDAsync(
            Address.pointer(address), ring.pointer().withByteOffset(at), bytes, stream),
        "cuMemcpyHtoDAsync");
  }

  /** Returns the offset of ring space that the card no longer reads. */
  private int claim(int bytes) {
    if (used + bytes > SEGMENT_BYTES) {
      gpu.check(cuEventRecord(segmentDone[segment], gpu.stream), "cuEventRecord");
      segment = (segment + 1) % SEGMENTS;
      used = 0;
      gpu.check(cuEventSynchronize(segmentDone[segment]), "cuEventSynchronize");
    }
    int at = segment * SEGMENT_BYTES + used;
    used += Launcher.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    return at;
  }

  private ByteBuffer view(int at) {
    return ring.bytes().slice(at, ring.bytes().capacity() - at).order(ByteOrder.nativeOrder());
  }
}

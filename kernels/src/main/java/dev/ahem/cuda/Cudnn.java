package dev.ahem.cuda;

import jcuda.jcudnn.JCudnn;
import jcuda.jcudnn.cudnnHandle;
import jcuda.runtime.cudaStream_t;

/** A cuDNN handle on our stream, and the workspace that its calls share. */
final class Cudnn {
  private final Gpu gpu;
  final cudnnHandle handle = new cudnnHandle();
  final DeviceMemory workspace;

  Cudnn(Gpu gpu) {
    this.gpu = gpu;
    workspace = new DeviceMemory(gpu);
    check(JCudnn.cudnnCreate(handle), "cudnnCreate");
    gpu.own(() -> JCudnn.cudnnDestroy(handle));
    check(JCudnn.cudnnSetStream(handle, new cudaStream_t(gpu.stream)), "cudnnSetStream");
  }

  /** JCudnn's status constants are cuDNN 8's, so only 0 and the library's own names are safe. */
  void check(int status, String call) {
    if (status != 0) {
      String cause = JCudnn.cudnnGetErrorString(status);
      throw cause.contains("ALLOC") ? gpu.outOfMemory(call) : gpu.failure(call, cause);
    }
  }
}

package dev.ahem.cuda;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A small table on the device, such as a batch's offsets, sent again only when it changes. */
final class DeviceTable implements AutoCloseable {
  private final Uploads uploads;
  private final DeviceMemory memory;
  private int @Nullable [] held;

  DeviceTable(Device device) {
    uploads = device.uploads();
    memory = new DeviceMemory(device.gpu());
  }

  /** Returns the address of {@code values}, which the caller must not change afterwards. */
  long put(int[] values) {
    if (!Arrays.equals(values, held)) {
      held = null;
      uploads.upload(memory.reserve(values.length, 1), values, 0, values.length);
      held = values;
    }
    return memory.address();
  }

  @Override
  public void close() {
    held = null;
    memory.close();
  }
}

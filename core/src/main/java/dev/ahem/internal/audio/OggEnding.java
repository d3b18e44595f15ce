package dev.ahem.internal.audio;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Ogg states no length, so only its last page shows whether a file is whole (RFC 3533). */
final class OggEnding {
  private static final int CAPTURE_PATTERN = 0x4F67_6753; // "OggS"
  private static final int HEADER_BYTES = 27;
  private static final int MAX_PAGE_BYTES = HEADER_BYTES + 255 + 255 * 255;
  private static final int FLAGS = 5;
  private static final int END_OF_STREAM = 4;

  private OggEnding() {}

  /** Whether the last page is complete and marked as the end. */
  static boolean whole(FileChannel file) throws IOException {
    ByteBuffer tail = ByteBuffer.allocate((int) Math.min(file.size(), MAX_PAGE_BYTES));
    int size = file.read(tail, file.size() - tail.capacity());
    for (int page = size - HEADER_BYTES; page >= 0; page--) {
      if (tail.getInt(page) == CAPTURE_PATTERN) {
        int segments = tail.get(page + HEADER_BYTES - 1) & 0xFF;
        int end = page + HEADER_BYTES + segments;
        for (int i = 0; i < segments && end <= size; i++) {
          end += tail.get(page + HEADER_BYTES + i) & 0xFF;
        }
        return end <= size && (tail.get(page + FLAGS) & END_OF_STREAM) != 0;
      }
    }
    return false;
  }
}

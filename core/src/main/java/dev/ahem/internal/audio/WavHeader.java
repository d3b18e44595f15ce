package dev.ahem.internal.audio;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ahem.AhemException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * The layout of uncompressed WAV. FFmpeg misreads its big-endian and padded forms, and takes longer
 * to load than a short clip takes to process, so these files never reach it.
 *
 * @param width bytes that a sample occupies
 * @param bits bits of those that are in use
 * @param dataBytes -1 if the writer did not know
 */
record WavHeader(
    ByteOrder order,
    boolean floating,
    int rate,
    int channels,
    int width,
    int bits,
    long dataBytes) {
  static final int PCM = 1;
  static final int FLOAT = 3;
  private static final int EXTENSIBLE = 0xFFFE;

  /** Programs that write to a pipe put a size at about one of these limits, or zero. */
  private static final long[] UNKNOWN_SIZES = {0x7FFF_FFFFL, 0xFFFF_FFFFL};

  private static final long UNKNOWN_SIZE_SLACK = 0x2000;

  /** Reads up to the first sample, or returns null for any other kind of file. */
  static @Nullable WavHeader read(String name, InputStream in) throws IOException {
    String start = new String(in.readNBytes(12), ISO_8859_1);
    boolean bigEndian = start.startsWith("RIFX");
    boolean riff = start.startsWith("RIFF") || start.startsWith("RF64") || start.startsWith("BW64");
    if (!(riff || bigEndian) || !start.startsWith("WAVE", 8)) {
      return null;
    }
    try {
      return readChunks(name, in, bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    } catch (EOFException e) {
      throw new AhemException(name + ": the WAV file ends before its first sample", e);
    }
  }

  private static @Nullable WavHeader readChunks(String name, InputStream in, ByteOrder order)
      throws IOException {
    ByteBuffer format = null;
    long longSize = 0;
    while (true) {
      ByteBuffer chunk = take(in, 8, order);
      String id = ISO_8859_1.decode(chunk.slice(0, 4)).toString();
      long size = Integer.toUnsignedLong(chunk.getInt(4));
      long unread = size + (size & 1);
      if (id.equals("data")) {
        if (format == null) {
          throw new AhemException(name + ": the WAV header does not say how samples are stored");
        }
        return of(name, format, longSize > 0 ? longSize : knownSize(size));
      } else if (id.equals("fmt ") && size >= 16) {
        format = take(in, (int) Math.min(size, 40), order);
        unread -= format.limit();
        if (encoding(format) != PCM && encoding(format) != FLOAT) {
          return null;
        }
      } else if (id.equals("ds64") && size >= 16) {
        longSize = take(in, 16, order).getLong(8);
        unread -= 16;
      }
      while (unread > 0) { // Pipes cannot skip.
        unread -= take(in, (int) Math.min(unread, 1 << 16), order).limit();
      }
    }
  }

  private static long knownSize(long size) {
    for (long limit : UNKNOWN_SIZES) {
      if (Math.abs(size - limit) < UNKNOWN_SIZE_SLACK) {
        return -1;
      }
    }
    return size == 0 ? -1 : size;
  }

  private static boolean extensible(ByteBuffer format) {
    return format.getChar(0) == EXTENSIBLE && format.limit() >= 40;
  }

  private static int encoding(ByteBuffer format) {
    return extensible(format) ? format.getInt(24) : format.getChar(0);
  }

  private static WavHeader of(String name, ByteBuffer format, long dataBytes) {
    int channels = format.getChar(2);
    long rate = Integer.toUnsignedLong(format.getInt(4));
    AudioLimits.requireFormat(name, rate, channels);
    int frameBytes = format.getChar(12);
    int width = frameBytes / channels;
    int bits = format.getChar(extensible(format) && format.getChar(18) > 0 ? 18 : 14);
    boolean floating = encoding(format) == FLOAT;
    boolean fits =
        floating ? (width == 4 || width == 8) && bits == 8 * width : bits > 0 && bits <= 8 * width;
    if (!fits || width > 8 || width * channels != frameBytes) {
      throw new AhemException(
          "%s: the WAV header contradicts itself: %d channels of %d bits in %d bytes"
              .formatted(name, channels, bits, frameBytes));
    }
    return new WavHeader(format.order(), floating, (int) rate, channels, width, bits, dataBytes);
  }

  private static ByteBuffer take(InputStream in, int count, ByteOrder order) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(order);
  }

  /**
   * This header, without its size if samples go on past that: a recorder may have died before it
   * updated the size, and some programs let it wrap around at 4 GiB.
   *
   * @param file positioned at the first sample
   */
  WavHeader checkedAgainst(String name, FileChannel file) throws IOException {
    long rest = file.size() - file.position() - dataBytes;
    if (dataBytes < 0 || rest < (long) rate * frameBytes()) {
      return this;
    }
    ByteBuffer next = ByteBuffer.allocate(3); // A chunk's name, or the "ID3" of a tag.
    file.read(next, file.position() + dataBytes + (dataBytes & 1));
    String id = new String(next.array(), ISO_8859_1);
    if (id.equals("RIF")) {
      throw new AhemException(name + ": holds WAV files end to end; join them with an audio tool");
    }
    return id.matches("[\\w ]+") && rest < 1L << 32
        ? this
        : new WavHeader(order, floating, rate, channels, width, bits, -1);
  }

  int frameBytes() {
    return width * channels;
  }
}

package dev.ahem.internal.audio;

import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_FORCE;
import static org.bytedeco.ffmpeg.global.avformat.AVSEEK_SIZE;
import static org.bytedeco.ffmpeg.global.avformat.avio_alloc_context;
import static org.bytedeco.ffmpeg.global.avformat.avio_context_free;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EOF;
import static org.bytedeco.ffmpeg.global.avutil.AVERROR_EXTERNAL;
import static org.bytedeco.ffmpeg.global.avutil.av_free;
import static org.bytedeco.ffmpeg.global.avutil.av_malloc;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.bytedeco.ffmpeg.avformat.AVIOContext;
import org.bytedeco.ffmpeg.avformat.Read_packet_Pointer_BytePointer_int;
import org.bytedeco.ffmpeg.avformat.Seek_Pointer_long_int;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;

/** Hands FFmpeg bytes that Java reads, so that it never opens a name or an address itself. */
final class FfmpegInput implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SEEK_CURRENT = 1;
  private static final int SEEK_END = 2;

  // JavaCPP allows only a few callbacks of a type, so all inputs share one of each.
  private static final Map<Long, FfmpegInput> OPEN = new ConcurrentHashMap<>();
  private static final Read_packet_Pointer_BytePointer_int READ =
      new Read_packet_Pointer_BytePointer_int() {
        @Override
        public int call(Pointer key, BytePointer destination, int size) {
          return Objects.requireNonNull(OPEN.get(key.address())).read(destination, size);
        }
      }.retainReference();
  private static final Seek_Pointer_long_int SEEK =
      new Seek_Pointer_long_int() {
        @Override
        public long call(Pointer key, long offset, int whence) {
          return Objects.requireNonNull(OPEN.get(key.address())).seek(offset, whence);
        }
      }.retainReference();

  private final InputStream in;
  private final @Nullable FileChannel file;
  private final byte[] bytes = new byte[BUFFER_BYTES];
  private final Pointer key = av_malloc(1);
  private final AVIOContext context;
  private @Nullable IOException failure;

  /** {@code file} is what {@code in} reads without buffering, if it can seek. */
  FfmpegInput(InputStream in, @Nullable FileChannel file) {
    this.in = in;
    this.file = file;
    var buffer = new BytePointer(av_malloc(BUFFER_BYTES));
    context =
        avio_alloc_context(buffer, BUFFER_BYTES, 0, key, READ, null, file == null ? null : SEEK);
    OPEN.put(key.address(), this);
  }

  AVIOContext context() {
    return context;
  }

  /** Throws what went wrong in a callback, which FFmpeg may have taken for the end. */
  void check() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  private int read(BytePointer destination, int size) {
    try {
      int count = in.read(bytes, 0, Math.min(size, bytes.length));
      if (count < 0) {
        return AVERROR_EOF;
      }
      destination.put(bytes, 0, count);
      return count;
    } catch (IOException e) {
      failure = e;
      return AVERROR_EXTERNAL;
    }
  }

  private long seek(long offset, int whence) {
    FileChannel channel = Objects.requireNonNull(file);
    try {
      int origin = whence & ~AVSEEK_FORCE;
      if (origin == AVSEEK_SIZE) {
        return channel.size();
      }
      long target =
          offset
              + (origin == SEEK_END
                  ? channel.size()
                  : origin == SEEK_CURRENT ? channel.position() : 0);
      return target < 0 ? AVERROR_EXTERNAL : channel.position(target).position();
    } catch (IOException e) {
      return AVERROR_EXTERNAL; // A damaged index can point anywhere; the demuxer decides.
    }
  }

  @Override
  public void close() throws IOException {
    OPEN.remove(key.address());
    av_free(context.buffer());
    avio_context_free(context);
    av_free(key);
    in.close();
  }
}

package dev.ahem.internal.detect;

import dev.ahem.AhemException;
import dev.ahem.internal.features.FrameExtractor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One run of the engine. Reader threads decode recordings into windows and fill a batch, while the
 * caller's thread takes the previous batch through the network and reports in the inputs' order.
 */
final class Pipeline {
  /** What a window or a failed recording costs at least, so that tiny ones fill a batch too. */
  private static final int LEAST_ROWS = 16;

  private final Engine engine;
  private final Inputs inputs;
  private final Engine.Listener listener;
  private final int readers;
  private final Map<Integer, Job> finished = new HashMap<>();
  private int reported;

  // Guarded by this.
  private Batch filling = new Batch();
  private int started;
  private int reading;
  private boolean stopped;
  private @Nullable Throwable failure;

  private static final class Batch {
    final List<Window> windows = new ArrayList<>();

    /** The jobs that have no windows after these. */
    final List<Job> ended = new ArrayList<>();

    int rows;
  }

  /** With no readers, the caller's thread does everything. */
  Pipeline(Engine engine, Inputs inputs, Engine.Listener listener, int readers) {
    this.engine = engine;
    this.inputs = inputs;
    this.listener = listener;
    this.readers = readers;
    reading = readers;
  }

  void run() {
    List<Thread> threads = new ArrayList<>();
    try {
      for (int i = 0; i < readers; i++) {
        var thread = new Thread(this::readInBackground, "ahem-reader");
        thread.setDaemon(true);
        thread.start();
        threads.add(thread);
      }
      if (readers == 0) {
        read();
      }
      while (reported < inputs.count()) {
        compute(take());
      }
    } finally {
      stop(threads);
    }
  }

  private void readInBackground() {
    Throwable thrown = null;
    try {
      read();
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    synchronized (this) {
      failure = failure == null ? thrown : failure;
      reading--;
      notifyAll();
    }
  }

  private void read() {
    FrameExtractor extractor = engine.extractors.borrow();
    try {
      for (Job job = start(); job != null; job = start()) {
        job.read(extractor, window -> add(window, null));
        add(null, job);
      }
    } finally {
      engine.extractors.giveBack(extractor);
    }
  }

  private synchronized @Nullable Job start() {
    return started == inputs.count() ? null : new Job(engine, inputs, started++);
  }

  private synchronized void add(@Nullable Window window, @Nullable Job ended) {
    while (filling.rows >= engine.batchRows && !stopped) {
      if (readers == 0) {
        compute(take());
      } else {
        await();
      }
    }
    if (stopped) {
      throw new CancellationException();
    }
    if (window != null) {
      filling.windows.add(window);
    }
    if (ended != null) {
      filling.ended.add(ended);
    }
    filling.rows += window == null ? LEAST_ROWS : window.rows();
    if (filling.rows >= engine.batchRows) {
      notifyAll();
    }
  }

  private synchronized Batch take() {
    while (filling.rows < engine.batchRows && reading > 0 && failure == null) {
      await();
    }
    if (failure instanceof RuntimeException e) {
      throw e;
    }
    if (failure instanceof Error e) {
      throw e;
    }
    Batch batch = filling;
    filling = new Batch();
    notifyAll();
    return batch;
  }

  private void compute(Batch batch) {
    engine.infer(batch.windows);
    for (Job job : batch.ended) {
      finished.put(job.index, job);
    }
    for (Job job; (job = finished.remove(reported)) != null; reported++) {
      job.report(listener);
    }
  }

  /** Called in loops that test their own conditions. */
  @SuppressWarnings("WaitNotInLoop")
  private synchronized void await() {
    try {
      wait();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AhemException("detection was interrupted", e);
    }
  }

  /** Waits for the readers, because they use the back end, which the caller may close next. */
  private void stop(List<Thread> threads) {
    synchronized (this) {
      stopped = true;
      notifyAll();
    }
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

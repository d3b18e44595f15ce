package dev.ahem.internal.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WorkersTest {
  private final Workers workers = new Workers(3, (family, flops) -> ScalarKernels.INSTANCE);

  @AfterEach
  void close() {
    workers.close();
  }

  @Test
  void mergesRunInOrderOnTheirTasksScratch() {
    List<Integer> merged = new ArrayList<>();
    workers.reduce(
        500,
        (index, scratch) -> scratch.floats(0, 1)[0] = (float) index,
        (index, scratch) -> merged.add((int) scratch.floats(0, 1)[0]));
    assertThat(merged).isEqualTo(IntStream.range(0, 500).boxed().toList());
  }

  @Test
  void aFailureReachesTheCallerAndTheWorkersGoOn() {
    Workers.Task failing =
        (index, scratch) -> {
          if (index == 17) {
            throw new IllegalStateException("task 17");
          }
        };
    assertThatThrownBy(() -> workers.reduce(100, failing, (index, scratch) -> {}))
        .hasMessage("task 17");
    assertThat(threadsThatMeet()).hasSize(3);
  }

  @Test
  void anInterruptedCallerGetsItsResultAndKeepsTheInterrupt() {
    Thread.currentThread().interrupt();
    assertThat(threadsThatMeet()).hasSize(3);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void closingEndsTheHelpersWhichAreDaemons() throws InterruptedException {
    Set<Thread> helpers = threadsThatMeet();
    helpers.remove(Thread.currentThread());
    assertThat(helpers).hasSize(2).allMatch(Thread::isDaemon);
    workers.close();
    for (Thread helper : helpers) {
      helper.join();
    }
    AtomicInteger ran = new AtomicInteger();
    workers.run(5, (index, scratch) -> ran.incrementAndGet());
    assertThat(ran).hasValue(5);
  }

  private Set<Thread> threadsThatMeet() {
    Set<Thread> threads = ConcurrentHashMap.newKeySet();
    Phaser meeting = new Phaser(3);
    workers.run(
        3,
        (index, scratch) -> {
          threads.add(Thread.currentThread());
          meeting.arriveAndAwaitAdvance();
        });
    return threads;
  }
}

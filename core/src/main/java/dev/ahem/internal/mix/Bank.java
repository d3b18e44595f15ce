package dev.ahem.internal.mix;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The takes of one kind of sound. Read-only once filled. */
final class Bank {
  final String name;
  final BankRule rule;
  private final List<List<Take>> sources = new ArrayList<>();
  private final Map<String, List<Take>> bySource = new HashMap<>();
  private final Map<String, List<Take>> byTalker = new HashMap<>();

  Bank(String name, BankRule rule) {
    this.name = name;
    this.rule = rule;
  }

  void add(String source, Take take) {
    List<Take> takes = bySource.computeIfAbsent(source, unused -> new ArrayList<>());
    if (takes.isEmpty()) {
      sources.add(takes);
    }
    takes.add(take);
    byTalker.computeIfAbsent(take.talker(), unused -> new ArrayList<>()).add(take);
  }

  List<Take> takes() {
    return sources.stream().flatMap(List::stream).toList();
  }

  /** A source counts by the root of its size, so that a large one does not drown the others. */
  Take pick(Dice dice) {
    return dice.pick(dice.pick(sources, takes -> Math.sqrt(takes.size())));
  }

  /** One of the talker's own takes if there are any. */
  Take pick(Dice dice, String talker) {
    List<Take> own = byTalker.get(talker);
    return own == null ? pick(dice) : dice.pick(own);
  }
}

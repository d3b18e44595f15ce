package dev.ahem.internal.corpus;

import dev.ahem.AhemException;
import dev.ahem.Event;
import dev.ahem.internal.labels.Problems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds, for each recording of a reference, the events that another set of labels gives it. */
public final class Pairing {
  private final Map<Recording, List<Event>> found = new IdentityHashMap<>();
  private final List<Recording> matched = new ArrayList<>();
  private final List<Recording> strangers = new ArrayList<>();

  /** The recordings that one name stands for: a whole file, its channels or its segments. */
  private record Target(List<Recording> recordings, boolean inFileTime) {}

  /**
   * Pairs by name, whatever the folders and extensions. Two label files that each describe one
   * unnamed recording are paired whatever they are called.
   */
  public Pairing(Corpus reference, Corpus other, Problems problems) {
    Map<String, List<Recording>> files = new LinkedHashMap<>();
    NameIndex<Target> index = new NameIndex<>();
    for (Recording recording : reference.recordings()) {
      files.computeIfAbsent(name(recording), key -> new ArrayList<>()).add(recording);
    }
    files.forEach((name, recordings) -> index.add(name, new Target(recordings, true)));
    NameIndex<Target> ids = new NameIndex<>();
    reference.recordings().forEach(each -> ids.add(each.id(), new Target(List.of(each), false)));
    boolean lone = files.size() == 1 && namesNoFile(other);
    Map<Target, String> claims = new IdentityHashMap<>();
    for (Recording recording : other.recordings()) {
      problems.attempt(
          () -> {
            String name = lone ? files.keySet().iterator().next() : name(recording);
            Target target = index.find(name, name);
            target = target == null ? ids.find(recording.id(), "") : target;
            if (target == null) {
              strangers.add(recording);
              return;
            }
            String first = Objects.requireNonNullElse(claims.putIfAbsent(target, name), name);
            if (!NameIndex.stem(first).equals(NameIndex.stem(name))) {
              throw new AhemException(
                  "%s and %s both match %s"
                      .formatted(first, name, target.recordings().get(0).id()));
            }
            matched.add(recording);
            give(recording, target);
          });
    }
  }

  public List<Event> eventsFor(Recording reference) {
    return found.getOrDefault(reference, List.of());
  }

  /** The other labels' recordings whose audio the reference has. */
  public List<Recording> matched() {
    return matched;
  }

  /** The other labels' recordings that the reference lacks. */
  public List<Recording> strangers() {
    return strangers;
  }

  private void give(Recording from, Target target) {
    int channel = range(from).channel();
    List<Recording> takers =
        target.recordings().stream()
            .filter(each -> range(each).channel() == 0 || range(each).channel() == channel)
            .toList();
    if (takers.isEmpty() && channel == 0 && !from.events().isEmpty()) {
      throw new AhemException(from.id() + ": has no channels, but its reference is by channel");
    }
    if (takers.isEmpty() && channel > 0) {
      strangers.add(from);
    }
    // Labels that name speakers are an annotation: two people laughing are one event, on both
    // sides.
    List<Event> events = from.speakers().size() > 1 ? from.merged() : from.events();
    if (!target.inFileTime() || !from.timed()) {
      takers.forEach(each -> events.forEach(event -> add(each, event)));
      return;
    }
    Timeline<Recording> timeline = new Timeline<>(takers, Pairing::range);
    double shift = range(from).start();
    for (Event event : events) {
      timeline.place(
          event.start() + shift,
          event.end() + shift,
          (taker, start, end) -> add(taker, new Event(event.label(), start, end, event.score())));
    }
  }

  private void add(Recording recording, Event event) {
    found.computeIfAbsent(recording, key -> new ArrayList<>()).add(event);
  }

  private static boolean namesNoFile(Corpus labels) {
    return labels.labelFiles().size() == 1
        && labels.recordings().stream()
            .map(each -> String.valueOf(range(each).path().getFileName()))
            .allMatch(LabelSearch.stem(labels.labelFiles().get(0))::equals);
  }

  private static String name(Recording recording) {
    return AudioFinder.absolute(range(recording).path());
  }

  private static Audio.InFile range(Recording recording) {
    return recording.audio() instanceof Audio.InFile file
        ? file
        : new Audio.InFile(Path.of(recording.id()));
  }
}

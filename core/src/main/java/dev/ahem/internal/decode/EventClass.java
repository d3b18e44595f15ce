package dev.ahem.internal.decode;

/**
 * A network output that makes events.
 *
 * @param threshold the probability that a frame needs; with 0, the output must be the likeliest
 * @param leastDuration seconds; shorter events are dropped
 */
public record EventClass(String label, int output, double threshold, double leastDuration) {}

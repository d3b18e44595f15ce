package dev.ahem;

/**
 * One social signal in a recording.
 *
 * @param label the class, in lower case, such as {@code laughter} or {@code filler}
 * @param start seconds from the start of the recording
 * @param end seconds from the start of the recording; equal to {@code start} for a point
 * @param score the model's confidence from 0 to 1; 1 for a reference label
 */
public record Event(String label, double start, double end, double score) {}

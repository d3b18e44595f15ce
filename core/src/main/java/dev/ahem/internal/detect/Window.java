package dev.ahem.internal.detect;

/**
 * A stretch of a track, ready for the network.
 *
 * @param start the track's row at which it begins
 * @param features [rows, inputs]
 * @param last whether the track ends with it; then it may have no rows
 */
record Window(Track track, long start, int rows, float[] features, boolean last) {
  boolean whole() {
    return start == 0 && last;
  }
}

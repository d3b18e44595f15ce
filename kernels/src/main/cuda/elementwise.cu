// Operations on each value by itself, bound by memory: one read and one write of each.
#include "common.cuh"

KERNEL(256) rectify(const float *gate, float *values, int size) {
  FOR_EACH (i, size) {
    if (gate[i] <= 0) values[i] = 0;
  }
}

// The hash is that of Dropout.java.
KERNEL(256)
dropout(const float *x, float *y, int size, unsigned seed, unsigned threshold, float scale) {
  FOR_EACH (i, size) {
    unsigned hash = (i * 0x9E3779B1u) ^ seed;
    hash = (hash ^ (hash >> 16)) * 0x85EBCA6Bu;
    hash = (hash ^ (hash >> 13)) * 0xC2B2AE35u;
    y[i] = hash >> 8 >= threshold ? x[i] * scale : 0.f;
  }
}

KERNEL(256) repeat_row(const float *__restrict__ row, int width, float *__restrict__ y, int size) {
  FOR_EACH (i, size) y[i] = row[i % width];
}

KERNEL(256) widen_samples(const short *__restrict__ pcm, float *__restrict__ samples, int size) {
  FOR_EACH (i, size) samples[i] = pcm[i] * 0x1p-15f;
}

// Softmax and cross-entropy of rows of C logits: each is read from memory once and written
// once.
#include "common.cuh"

// A group of `lanes`, a power of two, takes a row. The two matrices may be one.
KERNEL(256)
softmax(const float *logits, int rows, int classes, int lanes, int logarithm, float *out) {
  const int row = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;
  const int lane = threadIdx.x % lanes, count = row < rows ? classes : 0;
  const int first = min(row, rows - 1) * classes;
  float top = -infinity(), sum = 0;
  for (int c = lane; c < count; c += lanes) top = fmaxf(top, logits[first + c]);
  top = groupMax(top, lanes);
  for (int c = lane; c < count; c += lanes) sum += expf(logits[first + c] - top);
  const float logSum = logf(groupSum(sum, lanes));
  for (int c = lane; c < count; c += lanes) {
    const float logProbability = logits[first + c] - top - logSum;
    out[first + c] = logarithm ? logProbability : expf(logProbability);
  }
}

// Turns the log probabilities in `rows` into the gradient by the logits. A block takes a sequence.
KERNEL(1024)
cross_entropy(float *__restrict__ rows, const int *__restrict__ offsets, int classes,
              const int *__restrict__ labels, float smoothing, float scale,
              float *__restrict__ losses) {
  const int end = offsets[blockIdx.x + 1] * classes;
  float loss = 0;
  for (int i = offsets[blockIdx.x] * classes + threadIdx.x; i < end; i += blockDim.x) {
    const int label = labels[i / classes];
    const float target = smoothing / classes + (i % classes == label ? 1 - smoothing : 0.f);
    const float logProbability = rows[i];
    if (label >= 0 && target > 0) loss -= target * logProbability;
    rows[i] = label < 0 ? 0.f : scale * (expf(logProbability) - target);
  }
  loss = blockSum(loss);
  if (threadIdx.x == 0) losses[blockIdx.x] = loss;
}

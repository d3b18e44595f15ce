// One optimiser step in two launches, so that the gradient's norm never visits the host: 36 bytes a
// weight. OptimiserStep.java gives the formula.
#include "common.cuh"

// squares: one sum for each block, of which there are at most 256.
KERNEL(256)
sum_squares(const float *__restrict__ values, int size, float *__restrict__ squares) {
  float sum = 0;
  FOR_EACH (i, size) {
    sum += values[i] * values[i];
  }
  sum = blockSum(sum);
  if (threadIdx.x == 0) squares[blockIdx.x] = sum;
}

// Has the same grid as sum_squares. moments: [2, size].
KERNEL(256)
update_weights(float *__restrict__ weights, float *__restrict__ gradient,
               float *__restrict__ moments, int size, const float *__restrict__ squares,
               float *__restrict__ normOut, float rate, float meanDecay, float meanGain,
               float squareDecay, float squareGain, float rootScale, float epsilon, float shrink,
               float maxNorm) {
  const float norm = sqrtf(blockSum(threadIdx.x < gridDim.x ? squares[threadIdx.x] : 0.f));
  if (blockIdx.x == 0 && threadIdx.x == 0) *normOut = norm;
  const float clip = fminf(1, maxNorm / (norm + 1e-6f));
  FOR_EACH (i, size) {
    const float g = gradient[i] * clip;
    gradient[i] = 0;
    if (!(norm < infinity())) continue;
    const float mean = moments[i] = meanDecay * moments[i] + meanGain * g;
    const float square = moments[size + i] = squareDecay * moments[size + i] + squareGain * g * g;
    weights[i] = shrink * weights[i] - rate * mean / (rootScale * sqrtf(square) + epsilon);
  }
}

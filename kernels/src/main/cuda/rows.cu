// Moving and adding rows of matrices, bound by memory.
#include "common.cuh"

struct Run {
  int from, to, rows;
};

// Copies or adds runs of rows. A run's rows follow each other, or where a table of steps is given,
// row t lies steps[t] after its start. This assembles batches, and converts to and from cuDNN's
// layouts. Grid: runs x any.
KERNEL(256)
copy_rows(const float *__restrict__ source, const int *__restrict__ fromSteps,
          float *__restrict__ destination, const int *__restrict__ toSteps,
          const Run *__restrict__ runs, int width, int add) {
  const Run run = runs[blockIdx.x];
  for (int i = blockIdx.y * blockDim.x + threadIdx.x; i < run.rows * width;
       i += gridDim.y * blockDim.x) {
    const int row = i / width, column = i % width;
    float &out = destination[(run.to + (toSteps ? toSteps[row] : row)) * width + column];
    out = source[(run.from + (fromSteps ? fromSteps[row] : row)) * width + column] +
          (add ? out : 0.f);
  }
}

// Sums x [rows, columns] down its columns in a fixed order. Grid: ceil(columns / 32) x parts, where
// each part takes its share of the rows and writes or adds to its own row of `sums`.
KERNEL(256)
sum_columns(const float *__restrict__ x, int rows, int columns, float *__restrict__ sums, int add) {
  constexpr int WARPS = 256 / WARP;
  __shared__ float warpSums[WARPS][WARP];
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, column = blockIdx.x * WARP + lane;
  float sum = 0;
  if (column < columns) {
#pragma unroll 4
    for (int row = blockIdx.y * WARPS + warp; row < rows; row += gridDim.y * WARPS) {
      sum += x[row * columns + column];
    }
  }
  warpSums[warp][lane] = sum;
  __syncthreads();
  if (warp > 0 || column >= columns) return;
  for (int other = 1; other < WARPS; other++) sum += warpSums[other][lane];
  float &out = sums[blockIdx.y * columns + column];
  out = sum + (add ? out : 0.f);
}

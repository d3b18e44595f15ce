// The nearest centroid of every point, fused with the sums for the update: the points are read from
// memory once. Distances come from differences, since the expanded form cancels far from the
// origin.
//
// Each block keeps totals [k, dims + 2]: per cluster the sum of (point - centroid), the count and
// the summed distance. A total has one writer, which takes points in order, so the bits repeat.
#include "tile.cuh"

namespace {

constexpr int NARROW_DIMS = 20, NARROW_THREADS = 128, NARROW_OWN = 2;
constexpr int NARROW_POINTS = NARROW_THREADS * NARROW_OWN, WIDE_POINTS = 128;

struct Nearest {
  float squared;
  int index;
};

// Neither NaN nor infinity compares below the start, so such a point keeps index -1.
DEVICE Nearest none() { return {infinity(), -1}; }

DEVICE void consider(Nearest &best, float squared, int index) {
  if (squared < best.squared) best = {squared, index};
}

DEVICE float addSquaredDifference(float sum, float a, float b) { return sum + (a - b) * (a - b); }

// A warp takes the clusters whose index it matches, and a lane a column.
DEVICE void addToTotals(const float *points, const float *centroids, int stride, int dims,
                        const Nearest *found, int count, float *totals) {
  const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, warps = blockDim.x / WARP;
  for (int first = 0; first < count; first += WARP) {
    const int index = first + lane < count ? found[first + lane].index : -1;
    for (unsigned own = __ballot_sync(ALL_LANES, index >= 0 && index % warps == warp); own != 0;
         own &= own - 1) {
      const int point = first + __ffs(own) - 1;
      const Nearest nearest = found[point];
      for (int d = lane; d < dims + 2; d += WARP) {
        totals[nearest.index * (dims + 2) + d] +=
            d < dims    ? points[point * stride + d] - centroids[nearest.index * stride + d]
            : d == dims ? 1.f
                        : sqrtf(nearest.squared);
      }
    }
  }
}

// Copies rows of `dims` values to rows of NARROW_DIMS, padded with zeros.
DEVICE void loadNarrow(const float *__restrict__ source, int rows, int dims, float *shared) {
  if (dims == NARROW_DIMS && rows == NARROW_POINTS && alignedFor<float4>(source)) {
#pragma unroll
    for (int i = 0; i < NARROW_OWN * NARROW_DIMS / 4; i++) {
      const int at = i * NARROW_THREADS + threadIdx.x;
      reinterpret_cast<float4 *>(shared)[at] = reinterpret_cast<const float4 *>(source)[at];
    }
    return;
  }
  for (int i = threadIdx.x; i < rows * NARROW_DIMS; i += NARROW_THREADS) {
    const int d = i % NARROW_DIMS;
    shared[i] = d < dims ? source[i / NARROW_DIMS * dims + d] : 0.f;
  }
}

}  // namespace

// Up to 20 dimensions, where reading the points is the cost: a thread holds its two in registers.
// totals: [blocks, k, dims + 2], or null. Shared memory: k (20 + dims + 2) floats.
KERNEL(NARROW_THREADS, 6)
nearest_narrow(const float *__restrict__ points, int count, int dims,
               const float *__restrict__ centroids, int k, int *__restrict__ nearest,
               float *__restrict__ totals) {
  constexpr int GROUPS = NARROW_DIMS / 4;  // Odd, so that rows of float4 meet no bank conflict.
  __shared__ float4 tile[NARROW_POINTS * GROUPS];
  __shared__ Nearest found[NARROW_POINTS];
  DYNAMIC_SHARED(float4, centres);
  float *tileValues = &tile[0].x, *centreValues = &centres[0].x;
  float *ownTotals = centreValues + k * NARROW_DIMS;
  const int totalCount = k * (dims + 2);
  loadNarrow(centroids, k, dims, centreValues);
  for (int i = threadIdx.x; i < totalCount; i += NARROW_THREADS) ownTotals[i] = 0;

  for (int first = blockIdx.x * NARROW_POINTS; first < count; first += gridDim.x * NARROW_POINTS) {
    const int rows = min(NARROW_POINTS, count - first);
    loadNarrow(points + first * dims, rows, dims, tileValues);
    __syncthreads();
    float4 own[NARROW_OWN][GROUPS];
    Nearest best[NARROW_OWN];
#pragma unroll
    for (int p = 0; p < NARROW_OWN; p++) {
      const int row = min(p * NARROW_THREADS + static_cast<int>(threadIdx.x), rows - 1);
      best[p] = none();
#pragma unroll
      for (int g = 0; g < GROUPS; g++) own[p][g] = tile[row * GROUPS + g];
    }
#pragma unroll 2
    for (int c = 0; c < k; c++) {
      float squared[NARROW_OWN] = {};
#pragma unroll
      for (int g = 0; g < GROUPS; g++) {
        const float4 centre = centres[c * GROUPS + g];
#pragma unroll
        for (int p = 0; p < NARROW_OWN; p++) {
          squared[p] = addSquaredDifference(squared[p], own[p][g].x, centre.x);
          squared[p] = addSquaredDifference(squared[p], own[p][g].y, centre.y);
          squared[p] = addSquaredDifference(squared[p], own[p][g].z, centre.z);
          squared[p] = addSquaredDifference(squared[p], own[p][g].w, centre.w);
        }
      }
#pragma unroll
      for (int p = 0; p < NARROW_OWN; p++) consider(best[p], squared[p], c);
    }
#pragma unroll
    for (int p = 0; p < NARROW_OWN; p++) {
      const int row = p * NARROW_THREADS + threadIdx.x;
      if (row < rows) nearest[first + row] = best[p].index;
      if (totals) found[row] = best[p];
    }
    if (totals) {
      __syncthreads();
      addToTotals(tileValues, centreValues, NARROW_DIMS, dims, found, rows, ownTotals);
    }
    __syncthreads();
  }
  for (int i = threadIdx.x; totals && i < totalCount; i += NARROW_THREADS) {
    totals[blockIdx.x * totalCount + i] = ownTotals[i];
  }
}

// Any size, as a matrix product with a squared difference in place of the multiplication.
// totals: [blocks, k, dims + 2] zeros, or null.
KERNEL(TILE_THREADS, 2)
nearest_wide(const float *__restrict__ points, int count, int dims,
             const float *__restrict__ centroids, int k, int *__restrict__ nearest,
             float *__restrict__ totals) {
  using T = Tile<WIDE_POINTS>;
  __shared__ Nearest found[WIDE_POINTS];
  const int down = threadIdx.x / TILE_SIDE, across = threadIdx.x % TILE_SIDE;
  for (int first = blockIdx.x * WIDE_POINTS; first < count; first += gridDim.x * WIDE_POINTS) {
    for (int left = 0; left < k; left += WIDE_POINTS) {
      float squared[T::OWN][T::OWN];
      T::fold(T::Reader<true>(points, dims, first, count, 0),
              T::Reader<true>(centroids, dims, left, k, 0), dims, squared,
              [](float sum, float a, float b) { return addSquaredDifference(sum, a, b); });
#pragma unroll
      for (int i = 0; i < T::OWN; i++) {
        // Columns past k repeat the last centroid, and lose the tie to it.
        Nearest best = left > 0 && across == 0 ? found[T::line(down, i)] : none();
#pragma unroll
        for (int j = 0; j < T::OWN; j++) consider(best, squared[i][j], left + T::line(across, j));
        for (int step = TILE_SIDE / 2; step > 0; step /= 2) {
          const Nearest other = {__shfl_xor_sync(ALL_LANES, best.squared, step),
                                 __shfl_xor_sync(ALL_LANES, best.index, step)};
          if (other.squared == best.squared) best.index = min(best.index, other.index);
          consider(best, other.squared, other.index);
        }
        if (across == 0) found[T::line(down, i)] = best;
      }
    }
    __syncthreads();
    const int rows = min(WIDE_POINTS, count - first);
    if (static_cast<int>(threadIdx.x) < rows)
      nearest[first + threadIdx.x] = found[threadIdx.x].index;
    if (totals) {
      addToTotals(points + first * dims, centroids, dims, dims, found, rows,
                  totals + blockIdx.x * k * (dims + 2));
    }
  }
}

// Adds the blocks' totals in float64, a warp to each, and puts the centroids back into the sums.
// sums: [k, dims + 2].
KERNEL(256)
sum_totals(const float *__restrict__ totals, int blocks, const float *__restrict__ centroids, int k,
           int dims, double *__restrict__ sums) {
  const int width = dims + 2, at = blockIdx.x * (blockDim.x / WARP) + threadIdx.x / WARP;
  if (at >= k * width) return;
  const int cluster = at / width, d = at % width;
  const double centre = d < dims ? centroids[cluster * dims + d] : 0;
  double sum = 0;
  for (int block = threadIdx.x % WARP; block < blocks; block += WARP) {
    const float *own = totals + (block * k + cluster) * width;
    sum += own[d] + centre * own[dims];
  }
  for (int step = WARP / 2; step > 0; step /= 2) sum += __shfl_xor_sync(ALL_LANES, sum, step);
  if (threadIdx.x % WARP == 0) sums[at] = sum;
}

// The inner loop of a matrix product, shared by matmul.cu and kmeans.cu. A block of 16 x 16 threads
// pairs SIZE lines of one matrix with SIZE lines of another. Slabs of both pass through shared
// memory, the next one loading while this one is used, and each thread keeps its sums in registers.
#pragma once
#include "common.cuh"

constexpr int TILE_SIDE = 16, TILE_THREADS = TILE_SIDE * TILE_SIDE;

template <int SIZE>
struct Tile {
  static constexpr int OWN = SIZE / TILE_SIDE;  // A thread's lines on each side, in runs of four.
  static constexpr int LOADS = 4, DEPTH = LOADS * TILE_THREADS / SIZE;
  using Slab = float[DEPTH][SIZE + 4];  // Padded so that transposing stores spread over the banks.

  // Which line of the tile is a thread's i-th, given its place on that side.
  static DEVICE int line(int place, int i) { return i / 4 * 4 * TILE_SIDE + place * 4 + i % 4; }

  // One side's lines. ALONG: a line is a row of the matrix, so the sum runs along memory.
  template <bool ALONG>
  struct Reader {
    static constexpr int FAST = ALONG ? DEPTH : SIZE, STEP = TILE_THREADS / FAST;
    const float *matrix;
    int stride;
    unsigned offsets[LOADS];
    float fetched[LOADS];

    static DEVICE int lineOf(int i) {
      return ALONG ? threadIdx.x / FAST + i * STEP : threadIdx.x % FAST;
    }
    static DEVICE int depthOf(int i) {
      return ALONG ? threadIdx.x % FAST : threadIdx.x / FAST + i * STEP;
    }

    // Lines past the last repeat it, which spares the loop a test; their sums are never stored.
    DEVICE Reader(const float *matrix, int stride, int firstLine, int lines, int firstDepth)
        : matrix(matrix + firstDepth * (ALONG ? 1 : stride)), stride(stride) {
#pragma unroll
      for (int i = 0; i < LOADS; i++) {
        const int clamped = min(firstLine + lineOf(i), lines - 1);
        offsets[i] = ALONG ? clamped * stride + depthOf(i) : depthOf(i) * stride + clamped;
      }
    }

    DEVICE void fetch(int depthLeft) {
#pragma unroll
      for (int i = 0; i < LOADS; i++)
        fetched[i] = depthOf(i) < depthLeft ? __ldg(matrix + offsets[i]) : 0.f;
      matrix += DEPTH * (ALONG ? 1 : stride);
    }

    DEVICE void stash(Slab &slab) const {
#pragma unroll
      for (int i = 0; i < LOADS; i++) slab[depthOf(i)][lineOf(i)] = fetched[i];
    }
  };

  static DEVICE void ownValues(const float *slabRow, int place, float (&values)[OWN]) {
#pragma unroll
    for (int i = 0; i < OWN; i += 4) {
      const float4 v = *reinterpret_cast<const float4 *>(slabRow + line(place, i));
      values[i] = v.x, values[i + 1] = v.y, values[i + 2] = v.z, values[i + 3] = v.w;
    }
  }

  // Folds `add(sum, a, b)` over `depth` values of every pair of lines; zeros must add nothing.
  template <class A, class B, class Add>
  static DEVICE void fold(A a, B b, int depth, float (&sums)[OWN][OWN], Add add) {
    __shared__ __align__(16) Slab slabs[2][2];
#pragma unroll
    for (int i = 0; i < OWN * OWN; i++) sums[i / OWN][i % OWN] = 0;
    a.fetch(depth), b.fetch(depth);
    a.stash(slabs[0][0]), b.stash(slabs[0][1]);
    __syncthreads();
    for (int now = 0; depth > 0; now ^= 1) {
      depth -= DEPTH;
      a.fetch(depth), b.fetch(depth);
#pragma unroll
      for (int k = 0; k < DEPTH; k++) {
        float left[OWN], right[OWN];
        ownValues(slabs[now][0][k], threadIdx.x / TILE_SIDE, left);
        ownValues(slabs[now][1][k], threadIdx.x % TILE_SIDE, right);
#pragma unroll
        for (int i = 0; i < OWN * OWN; i++) {
          sums[i / OWN][i % OWN] = add(sums[i / OWN][i % OWN], left[i / OWN], right[i % OWN]);
        }
      }
      a.stash(slabs[now ^ 1][0]), b.stash(slabs[now ^ 1][1]);
      __syncthreads();
    }
  }
};

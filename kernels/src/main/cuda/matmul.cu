// C [M, N] = A B in float32, for machines where cuBLAS does not load: 2 M N K operations on
// operands of any alignment. With a long K and a small C, as in a weight gradient, blockIdx.y takes
// a part of K and writes its own copy of C, for sum_columns to add in a fixed order.
#include "tile.cuh"

namespace {

template <int SIZE, bool A_ALONG, bool B_ALONG>
DEVICE void multiply(const float *a, int aStride, const float *b, int bStride, float *c,
                     int cStride, int m, int n, int k, int kPerPart, int add) {
  using T = Tile<SIZE>;
  // Neighbouring blocks share their rows of A, which is the large operand.
  const int tilesAcross = (n + SIZE - 1) / SIZE;
  const int top = blockIdx.x / tilesAcross * SIZE, left = blockIdx.x % tilesAcross * SIZE;
  const int firstK = blockIdx.y * kPerPart;
  float sums[T::OWN][T::OWN];
  T::fold(typename T::template Reader<A_ALONG>(a, aStride, top, m, firstK),
          typename T::template Reader<B_ALONG>(b, bStride, left, n, firstK),
          min(kPerPart, k - firstK), sums, [](float sum, float x, float y) { return sum + x * y; });

  c += blockIdx.y * m * cStride;
  const bool wide = alignedFor<float4>(c) && cStride % 4 == 0 && n % 4 == 0;
#pragma unroll
  for (int i = 0; i < T::OWN; i++) {
    const int row = top + T::line(threadIdx.x / TILE_SIDE, i);
#pragma unroll
    for (int j = 0; j < T::OWN; j += 4) {
      const int column = left + T::line(threadIdx.x % TILE_SIDE, j);
      if (row >= m || column >= n) continue;
      float *out = c + row * cStride + column;
      const float *own = sums[i] + j;
      if (wide) {
        float4 &four = *reinterpret_cast<float4 *>(out);
        const float4 old = add ? four : make_float4(0, 0, 0, 0);
        four = make_float4(old.x + own[0], old.y + own[1], old.z + own[2], old.w + own[3]);
      } else {
#pragma unroll
        for (int e = 0; e < 4; e++) {
          if (column + e < n) out[e] = (add ? out[e] : 0.f) + own[e];
        }
      }
    }
  }
}

}  // namespace

#define MATMUL(name, size, aAlong, bAlong)                                                      \
  KERNEL(TILE_THREADS, 2)                                                                       \
  name(const float *a, int aStride, const float *b, int bStride, float *c, int cStride, int m,  \
       int n, int k, int kPerPart, int add) {                                                   \
    multiply<size, aAlong, bAlong>(a, aStride, b, bStride, c, cStride, m, n, k, kPerPart, add); \
  }

// n: the operand is stored as the product uses it; t: transposed.
MATMUL(matmul_nt_64, 64, true, true)
MATMUL(matmul_nn_64, 64, true, false)
MATMUL(matmul_tn_64, 64, false, false)
MATMUL(matmul_nt_128, 128, true, true)
MATMUL(matmul_nn_128, 128, true, false)
MATMUL(matmul_tn_128, 128, false, false)

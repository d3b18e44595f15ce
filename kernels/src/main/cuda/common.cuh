// What every kernel shares. Shapes: B sequences, T frames of one, N rows of all, C classes, H
// cells. No buffer reaches 2^31 elements, so indices are ints.
#pragma once

#define KERNEL(...) extern "C" __global__ void __launch_bounds__(__VA_ARGS__)
#define DEVICE __device__ __forceinline__

// Spreads the indices below `size` over the whole grid.
#define FOR_EACH(i, size) \
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (size); i += gridDim.x * blockDim.x)

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xffffffffu;
constexpr float LOG2_E = 1.4426950408889634f;

#ifdef __CUDACC__
#define DYNAMIC_SHARED(type, name) extern __shared__ type name[]

// One instruction each, within 2 ulp; the library's versions add a path for subnormal numbers.
DEVICE float fastExp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

DEVICE float fastReciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}
#else
DEVICE float fastExp2(float x) { return exp2f(x); }
DEVICE float fastReciprocal(float x) { return 1 / x; }
#endif

DEVICE float infinity() { return __int_as_float(0x7f800000); }

template <class Vector>
DEVICE bool alignedFor(const float *pointer) {
  return reinterpret_cast<unsigned long long>(pointer) % sizeof(Vector) == 0;
}

// Every lane of each aligned group of `lanes` gets the group's result.
DEVICE float groupSum(float value, int lanes = WARP) {
  for (int step = lanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(ALL_LANES, value, step);
  return value;
}

DEVICE float groupMax(float value, int lanes = WARP) {
  for (int step = lanes / 2; step > 0; step /= 2) {
    value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, step));
  }
  return value;
}

// Every thread gets the block's sum, added in a fixed order. Call it once a kernel.
DEVICE float blockSum(float value) {
  __shared__ float warpSums[WARP];
  const unsigned lane = threadIdx.x % WARP;
  value = groupSum(value);
  if (lane == 0) warpSums[threadIdx.x / WARP] = value;
  __syncthreads();
  return groupSum(lane < blockDim.x / WARP ? warpSums[lane] : 0.f);
}

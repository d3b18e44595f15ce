// The recurrence of an LSTM layer of up to 128 cells, forward and backward: one launch a layer, and
// one block for each sequence and direction, so lengths mix freely. The block keeps the 16 H^2
// bytes of recurrent weights on chip, and a step costs one barrier. The products with the inputs
// have no serial dependency, and are left to the matrix kernel.
//
// Four neighbouring lanes serve a cell, one for each gate in the order i, f, g, o.
#include "common.cuh"

namespace {

constexpr int GATES = 4, CANDIDATE = 2, OUTPUT = 3;

// CELLS is H, padded. A thread serves OWN cells with OWN * CELLS weights, in vectors of four. At
// 128 cells those equal a whole register file, so every SHARED_EVERY-th vector lives in shared
// memory. Memory is read AHEAD steps early.
template <int CELLS_, int OWN_, int SHARED_EVERY_, int AHEAD_>
struct Size {
  static constexpr int CELLS = CELLS_, OWN = OWN_, SHARED_EVERY = SHARED_EVERY_, AHEAD = AHEAD_;
  static constexpr int THREADS = GATES * CELLS / OWN, VECTORS = OWN * CELLS / 4;
};

// A thread's part of a matrix-vector product. LANES neighbours share OWN groups of four outputs,
// and each takes every LANES-th group of four inputs.
template <class S, int LANES>
struct Product {
  float4 weights[S::VECTORS];
  float4 *sharedWeights;

  static DEVICE bool inShared(int v) {
    return S::SHARED_EVERY > 0 && (v + 1) % max(S::SHARED_EVERY, 1) == 0;
  }
  DEVICE float4 &shared(int v) const {
    return sharedWeights[v / max(S::SHARED_EVERY, 1) * S::THREADS];
  }

  // weight(group, output, input) is an element of the thread's group-th four outputs.
  template <class Weight>
  DEVICE Product(float4 *sharedMemory, Weight weight) : sharedWeights(sharedMemory + threadIdx.x) {
#pragma unroll
    for (int v = 0; v < S::VECTORS; v++) {
      const int group = v % S::OWN, nth = v / S::OWN;
      const int input = (nth / 4 * LANES + threadIdx.x % LANES) * 4 + nth % 4;
      const float4 w = make_float4(weight(group, 0, input), weight(group, 1, input),
                                   weight(group, 2, input), weight(group, 3, input));
      if (inShared(v)) {
        shared(v) = w;
      } else {
        weights[v] = w;
      }
    }
  }

  // Lane l gets output l * 4 / LANES of each group.
  DEVICE void apply(const float *inputs, float (&outputs)[S::OWN]) const {
    float4 sums[S::OWN] = {};
#pragma unroll
    for (int chunk = 0; chunk < S::CELLS / 16; chunk++) {
      const float4 four =
          reinterpret_cast<const float4 *>(inputs)[chunk * LANES + threadIdx.x % LANES];
      const float x[4] = {four.x, four.y, four.z, four.w};
#pragma unroll
      for (int i = 0; i < 4 * S::OWN; i++) {
        const int v = chunk * 4 * S::OWN + i;
        const float4 w = inShared(v) ? shared(v) : weights[v];
        float4 &sum = sums[i % S::OWN];
        const float input = x[i / S::OWN];
        sum.x += w.x * input, sum.y += w.y * input, sum.z += w.z * input, sum.w += w.w * input;
      }
    }
#pragma unroll
    for (int group = 0; group < S::OWN; group++) {
      const float4 sum = sums[group];
      const float kept =
          keepOne(keepOne(sum.x, sum.z, LANES / 2), keepOne(sum.y, sum.w, LANES / 2), LANES / 4);
      outputs[group] = groupSum(kept, LANES / 4);
    }
  }

  // Two lanes `apart` add up two values with one shuffle: the lower gets `low`, the upper `high`.
  static DEVICE float keepOne(float low, float high, int apart) {
    const bool upper = threadIdx.x & apart;
    return (upper ? high : low) + __shfl_xor_sync(ALL_LANES, upper ? low : high, apart);
  }
};

// Where a block's sequence lies in the matrices that have a row a frame: y has H columns for each
// direction, and the gates have 4 H.
struct Track {
  int frames, width, first, step;

  DEVICE Track(const int *offsets, int cells, bool lastFrameFirst) {
    const int firstRow = offsets[blockIdx.x];
    frames = offsets[blockIdx.x + 1] - firstRow;
    width = gridDim.y * cells;
    first = (firstRow + (lastFrameFirst ? frames - 1 : 0)) * width + blockIdx.y * cells;
    step = lastFrameFirst ? -width : width;
  }

  // The offset of the t-th frame visited in a matrix like y; times 4 in one of gates.
  DEVICE int at(int t) const { return first + t * step; }
};

// Calls step(slot, t) for every frame, and fetch(slot, t) AHEAD frames earlier. The unrolling keeps
// the slots in registers. AHEAD is even, so a slot also tells which shared buffer is current.
template <int AHEAD, class Fetch, class Step>
DEVICE void pipeline(int frames, Fetch fetch, Step step) {
  if (frames == 0) return;
#pragma unroll
  for (int slot = 0; slot < AHEAD; slot++) fetch(slot, min(slot, frames - 1));
  int t = 0;
  for (; t + AHEAD <= frames; t += AHEAD) {
#pragma unroll
    for (int slot = 0; slot < AHEAD; slot++) {
      step(slot, t + slot);
      fetch(slot, min(t + slot + AHEAD, frames - 1));
    }
  }
#pragma unroll
  for (int slot = 0; slot < AHEAD - 1; slot++) {
    if (t + slot < frames) step(slot, t + slot);
  }
}

// 1 / (1 + 2^x); the callers scale x for a sigmoid or for half of tanh + 1.
DEVICE float logistic(float x) { return fastReciprocal(1 + fastExp2(x)); }

template <class S, bool TRAINING>
DEVICE void forward(const int *__restrict__ offsets, int cells, const float *__restrict__ recurrent,
                    int weightsPerDirection, float *gates, float *state, float *y, float *kept) {
  __shared__ __align__(16) float hidden[2][S::CELLS];
  DYNAMIC_SHARED(float4, sharedWeights);
  const Track track(offsets, cells, blockIdx.y == 1);
  const int gate = threadIdx.x % GATES, firstCell = threadIdx.x / GATES * S::OWN;
  const int rows = offsets[gridDim.x];
  recurrent += blockIdx.y * weightsPerDirection;
  const float *biases = recurrent + GATES * cells * cells;
  const Product<S, GATES> product(sharedWeights, [&](int own, int g, int input) {
    const int cell = firstCell + own;
    return cell < cells && input < cells ? recurrent[(g * cells + cell) * cells + input] : 0.f;
  });

  float c[S::OWN], bias[S::OWN], projected[S::AHEAD][S::OWN];
  float *ownState = state + blockIdx.x * cells + firstCell;
#pragma unroll
  for (int own = 0; own < S::OWN; own++) {
    const int cell = firstCell + own;
    const bool carried = state && cell < cells;
    c[own] = carried ? ownState[gridDim.x * cells + own] : 0.f;
    bias[own] =
        cell < cells ? biases[gate * cells + cell] + biases[(GATES + gate) * cells + cell] : 0.f;
    if (gate == 0) hidden[0][cell] = carried ? ownState[own] : 0.f;
  }
  __syncthreads();

  // tanh(x) = 2 sigmoid(2 x) - 1, so all four lanes run the same instructions.
  const float gain = gate == CANDIDATE ? 2 : 1;
  const int gateColumn = gate * cells + firstCell;
  // A cell's lanes store one value each: h, and for the backward pass h before, dh/dc and f.
  float *out = !TRAINING || gate == 0 ? y : kept + (gate - 1) * rows * track.width;

  const auto fetch = [&](int slot, int t) {
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      projected[slot][own] =
          firstCell + own < cells ? (gates + (GATES * track.at(t) + gateColumn))[own] : 0.f;
    }
  };
  pipeline<S::AHEAD>(track.frames, fetch, [&](int slot, int t) {
    float sums[S::OWN], slope[S::OWN], stored[S::OWN];
    product.apply(hidden[slot % 2], sums);
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      const float scale = -LOG2_E * gain;
      const float sigmoid =
          logistic(sums[own] * scale + (projected[slot][own] + bias[own]) * scale);
      const float activation = gain * sigmoid + (1 - gain);
      const float i = __shfl_sync(ALL_LANES, activation, 0, GATES);
      const float f = __shfl_sync(ALL_LANES, activation, 1, GATES);
      const float g = __shfl_sync(ALL_LANES, activation, CANDIDATE, GATES);
      const float o = __shfl_sync(ALL_LANES, activation, OUTPUT, GATES);
      const float hBefore = hidden[slot % 2][firstCell + own], cBefore = c[own];
      c[own] = f * cBefore + i * g;
      const float squashed = 2 * logistic(-2 * LOG2_E * c[own]) - 1;
      const float h = o * squashed;
      if (gate == 0) hidden[(slot + 1) % 2][firstCell + own] = h;
      // What the gate's input adds to c, or for the output gate to h.
      const float partner = gate == 0           ? g
                            : gate == 1         ? cBefore
                            : gate == CANDIDATE ? 4 * i
                                                : squashed;
      slope[own] = partner * sigmoid * (1 - sigmoid);
      stored[own] = !TRAINING || gate == 0 ? h
                    : gate == 1            ? hBefore
                    : gate == 2            ? o - h * squashed
                                           : f;
    }
    __syncthreads();
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      if (firstCell + own >= cells) continue;
      if (TRAINING) (gates + (GATES * track.at(t) + gateColumn))[own] = slope[own];
      if (TRAINING || gate == 0) (out + (track.at(t) + firstCell))[own] = stored[own];
    }
  });

  // By way of shared memory, so that no address stays in a register through the loop.
  if (!state) return;
#pragma unroll
  for (int own = 0; own < S::OWN; own++) {
    if (gate == 0) hidden[1 - track.frames % 2][firstCell + own] = c[own];
  }
  __syncthreads();
  if (static_cast<int>(threadIdx.x) < cells) {
    state[blockIdx.x * cells + threadIdx.x] = hidden[track.frames % 2][threadIdx.x];
    state[(gridDim.x + blockIdx.x) * cells + threadIdx.x] =
        hidden[1 - track.frames % 2][threadIdx.x];
  }
}

// With the slopes from the forward pass this is linear, and needs no exponential.
template <class S>
DEVICE void backward(const int *__restrict__ offsets, int cells,
                     const float *__restrict__ recurrent, int weightsPerDirection, float *gates,
                     const float *__restrict__ kept, const float *__restrict__ dy,
                     float *__restrict__ dBiases) {
  constexpr int LANES = GATES * 4;
  __shared__ __align__(16) float dGates[2][S::CELLS * GATES];  // [cell][gate]
  DYNAMIC_SHARED(float4, sharedWeights);
  const Track track(offsets, cells, blockIdx.y == 0);
  const int gate = threadIdx.x % GATES, groupCell = threadIdx.x / LANES * 4 * S::OWN;
  const int firstCell = groupCell + threadIdx.x % LANES / GATES;  // Its others are 4 apart.
  const int plane = offsets[gridDim.x] * track.width;
  recurrent += blockIdx.y * weightsPerDirection;
  const Product<S, LANES> product(sharedWeights, [&](int own, int output, int input) {
    const int cell = groupCell + 4 * own + output, from = input / GATES;
    return cell < cells && from < cells ? recurrent[(input % GATES * cells + from) * cells + cell]
                                        : 0.f;
  });

  float dc[S::OWN] = {}, dBias[S::OWN] = {};
#pragma unroll
  for (int own = 0; own < S::OWN; own++) dGates[0][(firstCell + 4 * own) * GATES + gate] = 0;
  __syncthreads();

  gates += gate * cells + firstCell;
  // A cell's lanes load one value each and pass it round: dy, dy again, dh/dc and f.
  const float *in = (gate < 2 ? dy : kept + (gate - 1) * plane) + firstCell;
  float slopes[S::AHEAD][S::OWN], loaded[S::AHEAD][S::OWN];
  const auto fetch = [&](int slot, int t) {
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      const bool real = firstCell + 4 * own < cells;
      slopes[slot][own] = real ? gates[GATES * track.at(t) + 4 * own] : 0.f;
      loaded[slot][own] = real ? in[track.at(t) + 4 * own] : 0.f;
    }
  };
  pipeline<S::AHEAD>(track.frames, fetch, [&](int slot, int t) {
    float dOutput[S::OWN], dhByDc[S::OWN], f[S::OWN], sums[S::OWN], dGate[S::OWN];
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      dOutput[own] = __shfl_sync(ALL_LANES, loaded[slot][own], 0, GATES);
      dhByDc[own] = __shfl_sync(ALL_LANES, loaded[slot][own], 2, GATES);
      f[own] = __shfl_sync(ALL_LANES, loaded[slot][own], 3, GATES);
    }
    product.apply(dGates[slot % 2], sums);
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      const float dh = sums[own] + dOutput[own];
      dc[own] += dh * dhByDc[own];
      dGate[own] = (gate == OUTPUT ? dh : dc[own]) * slopes[slot][own];
      dGates[(slot + 1) % 2][(firstCell + 4 * own) * GATES + gate] = dGate[own];
      dc[own] *= f[own];
    }
    __syncthreads();
#pragma unroll
    for (int own = 0; own < S::OWN; own++) {
      dBias[own] += dGate[own];
      if (firstCell + 4 * own < cells) gates[GATES * track.at(t) + 4 * own] = dGate[own];
    }
  });

  dBiases += ((blockIdx.y * gridDim.x + blockIdx.x) * 2 * GATES + gate) * cells + firstCell;
#pragma unroll
  for (int own = 0; own < S::OWN; own++) {
    if (firstCell + 4 * own < cells)
      dBiases[4 * own] = dBiases[GATES * cells + 4 * own] = dBias[own];
  }
}

using Size32 = Size<32, 1, 0, 4>;
using Size64 = Size<64, 1, 0, 4>;
using Size96 = Size<96, 1, 0, 4>;
using Size128 = Size<128, 2, 4, 2>;

}  // namespace

// Grid: B x directions. Shared memory: 64 KiB at 128 cells, else none.
// recurrent: weight_hh, then both biases, as in LstmShape.
// gates: [N, directions, 4 H]. The inputs' products going in, the slopes after lstm_forward, and
//   their gradient after lstm_backward.
// kept: [3, N, directions, H], of which the first is each step's h before it.
// state: [2, B, H], or null. dBiases: [directions, B, 2, 4 H].
#define LSTM(size)                                                                               \
  KERNEL(Size##size::THREADS, 1)                                                                 \
  lstm_infer_##size(const int *offsets, int cells, const float *recurrent, int perDirection,     \
                    float *gates, float *y, float *state) {                                      \
    forward<Size##size, false>(offsets, cells, recurrent, perDirection, gates, state, y, y);     \
  }                                                                                              \
  KERNEL(Size##size::THREADS, 1)                                                                 \
  lstm_forward_##size(const int *offsets, int cells, const float *recurrent, int perDirection,   \
                      float *gates, float *y, float *kept) {                                     \
    forward<Size##size, true>(offsets, cells, recurrent, perDirection, gates, nullptr, y, kept); \
  }                                                                                              \
  KERNEL(Size##size::THREADS, 1)                                                                 \
  lstm_backward_##size(const int *offsets, int cells, const float *recurrent, int perDirection,  \
                       float *gates, const float *kept, const float *dy, float *dBiases) {       \
    backward<Size##size>(offsets, cells, recurrent, perDirection, gates, kept, dy, dBiases);     \
  }

LSTM(32)
LSTM(64)
LSTM(96)
LSTM(128)

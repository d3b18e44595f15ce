// CTC loss and gradient from log probabilities. Alpha and beta run at once in two blocks, beta
// being alpha on the reversed frames and labels; then all frames get their gradient in parallel.
// Each direction writes 16 bytes for every frame and label.
//
// A probability is a float with a separate exponent. That cannot underflow, keeps 24 bits at any
// length, which logarithms in float32 do not, and leaves no logarithm in the serial loop.
#include "common.cuh"

namespace {

constexpr int BLANK = 0;
constexpr int GRADIENT_WARPS = 8, CLASS_WINDOW = 512;
constexpr float LEAST_EXPONENT = -1e32f, FIXED_POINT = 0x1p30f;

// firstPath counts Pairs, and is negative for a target that cannot fit its frames.
struct Sequence {
  int firstRow, frames, firstLabel, labels, firstPath;
  float weight;
};

struct __align__(8) Scaled {
  float mantissa, exponent;
};

// The states of the blank before a label, and of the label. A target has labels + 1 of these.
struct __align__(16) Pair {
  Scaled blank, label;
};

DEVICE Scaled impossible() { return {1, -1e38f}; }

DEVICE Scaled fromLog(float logProbability) {
  float power = logProbability * LOG2_E;
  power = power < LEAST_EXPONENT ? LEAST_EXPONENT : power;
  const float whole = rintf(power);
  return {fastExp2(power - whole), whole};
}

DEVICE float atExponent(Scaled a, float exponent) {
  return a.mantissa * fastExp2(a.exponent - exponent);
}

DEVICE Scaled plus(Scaled a, Scaled b) {
  const float exponent = fmaxf(a.exponent, b.exponent);
  return {atExponent(a, exponent) + atExponent(b, exponent), exponent};
}

DEVICE Scaled plus(Scaled a, Scaled b, Scaled c) {
  const float exponent = fmaxf(fmaxf(a.exponent, b.exponent), c.exponent);
  return {atExponent(a, exponent) + atExponent(b, exponent) + atExponent(c, exponent), exponent};
}

DEVICE Scaled times(Scaled a, Scaled b) {
  return {a.mantissa * b.mantissa, a.exponent + b.exponent};
}

// A step moves a mantissa by a factor of 0.7 to 4.3, so this is needed only now and then.
DEVICE Scaled normalised(Scaled a) {
  const int biased = __float_as_int(a.mantissa) >> 23;
  return {a.mantissa * __int_as_float((254 - biased) << 23), a.exponent + (biased - 127)};
}

// The value of the thread before. One warp needs no barrier; a block alternates two sets of slots.
template <bool ONE_WARP>
DEVICE Scaled fromThreadBefore(Scaled own, int turn) {
  Scaled before;
  if constexpr (ONE_WARP) {
    before = {__shfl_up_sync(ALL_LANES, own.mantissa, 1),
              __shfl_up_sync(ALL_LANES, own.exponent, 1)};
  } else {
    __shared__ Scaled slots[2][1024];
    slots[turn][threadIdx.x] = own;
    __syncthreads();
    before = slots[turn][threadIdx.x > 0 ? threadIdx.x - 1 : 0];
  }
  return threadIdx.x > 0 ? before : impossible();
}

// Stores, for every frame and state, the probability of all paths that arrive there, without the
// frame's own. A thread has OWN pairs, and loads its log probabilities AHEAD frames early.
template <bool ONE_WARP, int OWN, int AHEAD>
DEVICE void walk(const float *__restrict__ logs, int classes,
                 const Sequence *__restrict__ sequences, const int *__restrict__ allLabels,
                 Pair *__restrict__ paths, int pathsPerDirection, float *__restrict__ losses) {
  const Sequence s = sequences[blockIdx.x];
  const bool backward = blockIdx.y == 1;
  if (s.firstPath < 0 || s.frames == 0) {
    if (!backward && threadIdx.x == 0) losses[blockIdx.x] = s.firstPath < 0 ? infinity() : 0.f;
    return;
  }
  const auto labelAt = [&](int i) {
    return i < 0 || i >= s.labels ? BLANK
                                  : allLabels[s.firstLabel + (backward ? s.labels - 1 - i : i)];
  };
  const int firstPair = threadIdx.x * OWN, rowStep = backward ? -classes : classes;
  logs += (s.firstRow + (backward ? s.frames - 1 : 0)) * classes;
  paths += blockIdx.y * pathsPerDirection + s.firstPath + firstPair;

  Pair state[OWN];
  int label[OWN];
  bool skips[OWN];
#pragma unroll
  for (int p = 0; p < OWN; p++) {
    label[p] = labelAt(firstPair + p);
    skips[p] = label[p] != labelAt(firstPair + p - 1);
    state[p] = {firstPair + p == 0 ? Scaled{1, 0} : impossible(), impossible()};
  }
  float blankLogs[AHEAD], labelLogs[AHEAD][OWN];
  const auto fetch = [&](int slot, int t) {
    const float *row = logs + min(t, s.frames - 1) * rowStep;
    blankLogs[slot] = row[BLANK];
#pragma unroll
    for (int p = 0; p < OWN; p++) labelLogs[slot][p] = row[label[p]];
  };
#pragma unroll
  for (int t = 0; t < AHEAD; t++) fetch(t, t);

  const auto step = [&](int slot, int t) {
    Scaled before = fromThreadBefore<ONE_WARP>(state[OWN - 1].label, t % 2);
    const Scaled blank = fromLog(blankLogs[slot]);
#pragma unroll
    for (int p = 0; p < OWN; p++) {
      const Pair arriving = {plus(state[p].blank, before), plus(state[p].blank, state[p].label,
                                                                skips[p] ? before : impossible())};
      if (firstPair + p <= s.labels) paths[t * (s.labels + 1) + p] = arriving;
      before = state[p].label;
      state[p] = {times(arriving.blank, blank), times(arriving.label, fromLog(labelLogs[slot][p]))};
    }
    fetch(slot, t + AHEAD);
  };
  constexpr int UNROLL = AHEAD < 2 ? 2 : AHEAD;
  int t = 0;
  for (; t + UNROLL <= s.frames; t += UNROLL) {
#pragma unroll
    for (int i = 0; i < UNROLL; i++) step(i % AHEAD, t + i);
#pragma unroll
    for (int p = 0; p < OWN; p++)
      state[p] = {normalised(state[p].blank), normalised(state[p].label)};
  }
#pragma unroll
  for (int i = 0; i < UNROLL - 1; i++) {
    if (t + i < s.frames) step(i % AHEAD, t + i);
  }

  Scaled before = fromThreadBefore<ONE_WARP>(state[OWN - 1].label, s.frames % 2);
#pragma unroll
  for (int p = 0; p < OWN; p++) {
    if (!backward && firstPair + p == s.labels) {
      const Scaled total = normalised(plus(state[p].blank, before));
      losses[blockIdx.x] = -(total.exponent + log2f(total.mantissa)) / LOG2_E;
    }
    before = state[p].label;
  }
}

}  // namespace

// Grid: B x 2 directions. logs: [N, C]. paths: [2, pathsPerDirection].
#define CTC_PATHS(name, threads, own, ahead)                                                      \
  KERNEL(threads, 1)                                                                              \
  name(const float *__restrict__ logs, int classes, const Sequence *__restrict__ sequences,       \
       const int *__restrict__ labels, Pair *__restrict__ paths, int pathsPerDirection,           \
       float *__restrict__ losses) {                                                              \
    walk<threads == WARP, own, ahead>(logs, classes, sequences, labels, paths, pathsPerDirection, \
                                      losses);                                                    \
  }

CTC_PATHS(ctc_paths_warp, WARP, 1, 8)
CTC_PATHS(ctc_paths_block, 512, 1, 8)
CTC_PATHS(ctc_paths_long, 512, 8, 1)

// Turns the log probabilities in `rows` into the gradient by the logits: softmax less each class's
// share of the paths. Grid: B x any. A group of `lanes` takes a frame and normalises it by its own
// total, so rows sum to zero. Shares add up in fixed point, where order does not matter.
KERNEL(GRADIENT_WARPS *WARP)
ctc_gradient(float *rows, int classes, const Sequence *__restrict__ sequences,
             const int *__restrict__ allLabels, const Pair *__restrict__ paths,
             int pathsPerDirection, int lanes) {
  __shared__ int allShares[GRADIENT_WARPS * CLASS_WINDOW];
  const Sequence s = sequences[blockIdx.x];
  const int groups = blockDim.x / lanes, group = threadIdx.x / lanes, lane = threadIdx.x % lanes;
  const int window = CLASS_WINDOW / WARP * lanes, pairs = s.labels + 1;
  const int *labels = allLabels + s.firstLabel;
  int *shares = allShares + group * window;

  for (int first = blockIdx.y * groups; first < s.frames; first += gridDim.y * groups) {
    // Groups past the end stay for the shuffles, with nothing to add up or write.
    const int t = min(first + group, s.frames - 1);
    const int ownClasses = first + group < s.frames ? classes : 0;
    const int ownPairs = ownClasses > 0 && s.firstPath >= 0 ? pairs : 0;
    float *row = rows + (s.firstRow + t) * classes;
    const Pair *alpha = paths + s.firstPath + t * pairs;
    const Pair *beta = paths + pathsPerDirection + s.firstPath + (s.frames - 1 - t) * pairs;
    const Scaled blank = ownPairs > 0 ? fromLog(row[BLANK]) : impossible();
    const auto throughLabel = [&](int i) {
      return times(times(alpha[i].label, beta[s.labels - 1 - i].label), fromLog(row[labels[i]]));
    };

    Scaled ownBlanks = impossible(), ownLabels = impossible();
    for (int i = lane; i < ownPairs; i += lanes) {
      ownBlanks = plus(ownBlanks, times(times(alpha[i].blank, beta[s.labels - i].blank), blank));
      if (i < s.labels) ownLabels = plus(ownLabels, throughLabel(i));
    }
    const float exponent = groupMax(fmaxf(ownBlanks.exponent, ownLabels.exponent), lanes);
    const float blanks = groupSum(atExponent(ownBlanks, exponent), lanes);
    const float toShare = FIXED_POINT / (blanks + groupSum(atExponent(ownLabels, exponent), lanes));

    for (int from = 0; from < classes; from += window) {
      const int count = min(window, ownClasses - from);
      for (int c = lane; c < count; c += lanes) {
        shares[c] = from + c == BLANK ? static_cast<int>(blanks * toShare + 0.5f) : 0;
      }
      __syncwarp();
      for (int i = lane; i < ownPairs - 1; i += lanes) {
        const int c = labels[i] - from;
        if (c < 0 || c >= count) continue;
        atomicAdd(shares + c,
                  static_cast<int>(atExponent(throughLabel(i), exponent) * toShare + 0.5f));
      }
      __syncwarp();
      for (int c = lane; c < count; c += lanes) {
        const float gradient = s.weight * (__expf(row[from + c]) - shares[c] / FIXED_POINT);
        row[from + c] = s.firstPath < 0 ? 0.f : gradient;
      }
    }
  }
}

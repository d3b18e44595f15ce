// The arithmetic of the stand-in's LSTM, on sequences whose rows lie one after another.
#pragma once

#include "cudnn_api.h"
#include "matrix.h"

namespace emulator {

constexpr size_t kGates = 4;  // Input, forget, candidate, output.

// The real weight space is opaque, so this one is out of order, with gaps, to punish a guess.
class WeightLayout {
 public:
  explicit WeightLayout(const cudnnRNNStruct& rnn);

  // Offsets in floats. Ids 0 to 3 are the gates' input weights, and 4 to 7 their recurrent ones.
  size_t matrix(size_t direction, size_t id) const { return offsets_[direction][id][0]; }
  size_t bias(size_t direction, size_t id) const { return offsets_[direction][id][1]; }
  size_t bytes() const { return floats_ * sizeof(float); }

 private:
  size_t offsets_[2][2 * kGates][2] = {};
  size_t floats_ = 0;
};

// Hidden and cell states, or their gradients: each [directions, batch, cells], or null for none.
template <class Float>
struct States {
  Float* hidden;
  Float* cell;
};

class Lstm {
 public:
  Lstm(const cudnnRNNStruct& rnn, const std::vector<int>& lengths);

  // For each direction and row: the four gates and the cell state.
  size_t keptFloats() const { return rnn_.directions * rows_ * (kGates + 1) * rnn_.cells; }

  // For each direction and row: the gradient by the gates' inputs.
  size_t deltaFloats() const { return rnn_.directions * rows_ * kGates * rnn_.cells; }

  // Returns y, and fills `kept` unless it is null.
  Matrix forward(const float* weights, Matrix x, States<const float> first, States<float> last,
                 float* kept) const;

  // Returns dx, and fills `deltas`.
  Matrix backwardData(const float* weights, const Matrix& dy, const float* firstCell,
                      States<const float> dLast, States<float> dFirst, const float* kept,
                      float* deltas) const;

  void addWeightGradient(const Matrix& x, const Matrix& y, const float* firstHidden,
                         const float* deltas, float* dWeights) const;

 private:
  // The row that a direction visits at a step of a sequence.
  size_t row(size_t direction, size_t sequence, int step) const {
    return firstRows_[sequence] + (direction == 0 ? step : lengths_[sequence] - 1 - step);
  }

  Matrix stacked(const float* weights, size_t direction, bool recurrent) const;
  Matrix state(const float* states, size_t direction, size_t sequence) const;
  void store(const Matrix& state, float* states, size_t direction, size_t sequence) const;

  cudnnRNNStruct rnn_;
  WeightLayout layout_;
  std::vector<int> lengths_;
  std::vector<size_t> firstRows_;
  size_t rows_ = 0;
};

}  // namespace emulator

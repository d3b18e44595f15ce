#include "cudnn_lstm.h"

#include <algorithm>
#include <cmath>

namespace emulator {
namespace {

float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }

void add(const float* values, size_t count, float* sums) {
  for (size_t i = 0; i < count; i++) sums[i] += values[i];
}

}  // namespace

WeightLayout::WeightLayout(const cudnnRNNStruct& rnn) {
  size_t pieces = rnn.directions * 2 * kGates * 2;
  for (size_t place = 0; place < pieces; place++) {
    size_t piece = (place * 11 + 5) % pieces;  // A permutation, as 11 is odd.
    size_t isBias = piece % 2, id = piece / 2 % (2 * kGates);
    offsets_[piece / (4 * kGates)][id][isBias] = floats_ + place % 3;
    floats_ += place % 3 + rnn.cells * (isBias ? 1 : id < kGates ? rnn.inputs : rnn.cells);
  }
}

Lstm::Lstm(const cudnnRNNStruct& rnn, const std::vector<int>& lengths)
    : rnn_(rnn), layout_(rnn), lengths_(lengths) {
  for (int length : lengths) {
    firstRows_.push_back(rows_);
    rows_ += length;
  }
}

// [4 cells, inputs or cells]
Matrix Lstm::stacked(const float* weights, size_t direction, bool recurrent) const {
  Matrix all{kGates * rnn_.cells, recurrent ? rnn_.cells : rnn_.inputs};
  for (size_t gate = 0; gate < kGates; gate++) {
    std::copy_n(weights + layout_.matrix(direction, recurrent * kGates + gate),
                rnn_.cells * all.columns, all[gate * rnn_.cells]);
  }
  return std::move(all).inTf32If(rnn_.tf32);
}

Matrix Lstm::state(const float* states, size_t direction, size_t sequence) const {
  if (states == nullptr) return {1, rnn_.cells};
  size_t offset = (direction * lengths_.size() + sequence) * rnn_.cells;
  return Matrix::copyOf(states + offset, 1, rnn_.cells, 0, 1);
}

void Lstm::store(const Matrix& state, float* states, size_t direction, size_t sequence) const {
  if (states == nullptr) return;
  std::copy_n(state[0], rnn_.cells, states + (direction * lengths_.size() + sequence) * rnn_.cells);
}

Matrix Lstm::forward(const float* weights, Matrix x, States<const float> first, States<float> last,
                     float* kept) const {
  const size_t H = rnn_.cells;
  x = std::move(x).inTf32If(rnn_.tf32);
  Matrix y{rows_, rnn_.directions * H};
  for (size_t d = 0; d < rnn_.directions; d++) {
    Matrix gates = x * stacked(weights, d, false).transposed();
    Matrix recurrent = stacked(weights, d, true).transposed();
    for (size_t b = 0; b < lengths_.size(); b++) {
      Matrix hidden = state(first.hidden, d, b), cell = state(first.cell, d, b);
      for (int step = 0; step < lengths_[b]; step++) {
        size_t r = row(d, b, step);
        float *i = gates[r], *f = i + H, *g = f + H, *o = g + H, *h = hidden[0], *c = cell[0];
        addProduct(h, recurrent, gates[r]);
        for (size_t id = 0; id < 2 * kGates; id++) {
          add(weights + layout_.bias(d, id), H, gates[r] + id % kGates * H);
        }
        for (size_t j = 0; j < H; j++) {
          i[j] = sigmoid(i[j]);
          f[j] = sigmoid(f[j]);
          g[j] = std::tanh(g[j]);
          o[j] = sigmoid(o[j]);
          c[j] = f[j] * c[j] + i[j] * g[j];
          y[r][d * H + j] = h[j] = o[j] * std::tanh(c[j]);
        }
        if (kept == nullptr) continue;
        float* record = kept + (d * rows_ + r) * (kGates + 1) * H;
        std::copy_n(c, H, std::copy_n(gates[r], kGates * H, record));
      }
      store(hidden, last.hidden, d, b);
      store(cell, last.cell, d, b);
    }
  }
  return y;
}

Matrix Lstm::backwardData(const float* weights, const Matrix& dy, const float* firstCell,
                          States<const float> dLast, States<float> dFirst, const float* kept,
                          float* deltas) const {
  const size_t H = rnn_.cells;
  Matrix dx{rows_, rnn_.inputs};
  for (size_t d = 0; d < rnn_.directions; d++) {
    Matrix input = stacked(weights, d, false), recurrent = stacked(weights, d, true);
    auto record = [&](size_t r) { return kept + (d * rows_ + r) * (kGates + 1) * H; };
    for (size_t b = 0; b < lengths_.size(); b++) {
      Matrix dHidden = state(dLast.hidden, d, b), dCell = state(dLast.cell, d, b);
      Matrix initial = state(firstCell, d, b);
      for (int step = lengths_[b] - 1; step >= 0; step--) {
        size_t r = row(d, b, step);
        const float *i = record(r), *f = i + H, *g = f + H, *o = g + H, *c = o + H;
        const float* before = step > 0 ? record(row(d, b, step - 1)) + kGates * H : initial[0];
        float* delta = deltas + (d * rows_ + r) * kGates * H;
        for (size_t j = 0; j < H; j++) {
          float squashed = std::tanh(c[j]);
          float dh = dHidden[0][j] + dy[r][d * H + j];
          float dc = dCell[0][j] + dh * o[j] * (1 - squashed * squashed);
          delta[j] = dc * g[j] * i[j] * (1 - i[j]);
          delta[H + j] = dc * before[j] * f[j] * (1 - f[j]);
          delta[2 * H + j] = dc * i[j] * (1 - g[j] * g[j]);
          delta[3 * H + j] = dh * squashed * o[j] * (1 - o[j]);
          dCell[0][j] = dc * f[j];
          dHidden[0][j] = 0;
        }
        addProduct(delta, recurrent, dHidden[0]);
        addProduct(delta, input, dx[r]);
      }
      store(dHidden, dFirst.hidden, d, b);
      store(dCell, dFirst.cell, d, b);
    }
  }
  return dx;
}

void Lstm::addWeightGradient(const Matrix& x, const Matrix& y, const float* firstHidden,
                             const float* deltas, float* dWeights) const {
  const size_t H = rnn_.cells;
  for (size_t d = 0; d < rnn_.directions; d++) {
    Matrix before{rows_, H};
    for (size_t b = 0; b < lengths_.size(); b++) {
      std::copy_n(state(firstHidden, d, b)[0], H, before[row(d, b, 0)]);
      for (int step = 1; step < lengths_[b]; step++) {
        std::copy_n(y[row(d, b, step - 1)] + d * H, H, before[row(d, b, step)]);
      }
    }
    Matrix ones{rows_, 1, std::vector<float>(rows_, 1)};
    for (size_t id = 0; id < 2 * kGates; id++) {
      const float* ofGate = deltas + (d * rows_ * kGates + id % kGates) * H;
      Matrix delta = Matrix::copyOf(ofGate, H, rows_, 1, kGates * H);
      Matrix gradient = delta * (id < kGates ? x : before);
      add(gradient[0], gradient.values.size(), dWeights + layout_.matrix(d, id));
      add((delta * ones)[0], H, dWeights + layout_.bias(d, id));
    }
  }
}

}  // namespace emulator

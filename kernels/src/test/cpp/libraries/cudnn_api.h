// The part of cudnn.h that the stand-in needs, and what its descriptors hold.
#pragma once

#include <optional>
#include <vector>

#include "../driver/runtime.h"

#ifdef REAL_HEADERS
#include <cudnn.h>
#endif

API_ENUM(cudnnStatus_t)
API_ENUM(cudnnDataType_t)
API_ENUM(cudnnMathType_t)
API_ENUM(cudnnRNNAlgo_t)
API_ENUM(cudnnRNNMode_t)
API_ENUM(cudnnRNNBiasMode_t)
API_ENUM(cudnnDirectionMode_t)
API_ENUM(cudnnRNNInputMode_t)
API_ENUM(cudnnRNNDataLayout_t)
API_ENUM(cudnnForwardMode_t)
API_ENUM(cudnnWgradMode_t)
API_ENUM(libraryPropertyType)

#define CUDNN_STATUSES(X)             \
  X(CUDNN_STATUS_SUCCESS, 0)          \
  X(CUDNN_STATUS_BAD_PARAM, 2000)     \
  X(CUDNN_STATUS_NOT_SUPPORTED, 3000) \
  X(CUDNN_STATUS_EXECUTION_FAILED, 5000)

#define X(name, value) API_CONSTANT(cudnnStatus_t, name, value)
CUDNN_STATUSES(X)
#undef X

API_CONSTANT(cudnnDataType_t, CUDNN_DATA_FLOAT, 0)
API_CONSTANT(cudnnMathType_t, CUDNN_FMA_MATH, 3)
API_CONSTANT(cudnnRNNAlgo_t, CUDNN_RNN_ALGO_STANDARD, 0)
API_CONSTANT(cudnnRNNAlgo_t, CUDNN_RNN_ALGO_COUNT, 4)
API_CONSTANT(cudnnRNNMode_t, CUDNN_LSTM, 2)
API_CONSTANT(cudnnRNNBiasMode_t, CUDNN_RNN_DOUBLE_BIAS, 2)
API_CONSTANT(cudnnRNNBiasMode_t, CUDNN_RNN_SINGLE_REC_BIAS, 3)
API_CONSTANT(cudnnDirectionMode_t, CUDNN_BIDIRECTIONAL, 1)
API_CONSTANT(cudnnRNNInputMode_t, CUDNN_LINEAR_INPUT, 0)
API_CONSTANT(cudnnRNNDataLayout_t, CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED, 1)
API_CONSTANT(cudnnRNNDataLayout_t, CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, 2)
API_CONSTANT(cudnnForwardMode_t, CUDNN_FWD_MODE_TRAINING, 1)
API_CONSTANT(cudnnWgradMode_t, CUDNN_WGRAD_MODE_ADD, 0)
API_CONSTANT(unsigned, CUDNN_RNN_PADDED_IO_ENABLED, 1)
API_CONSTANT(int, CUDNN_DIM_MAX, 8)

struct cudnnContext {
  static constexpr const char* kKind = "cuDNN handle";
  CUstream stream = nullptr;
};

struct cudnnDropoutStruct {
  static constexpr const char* kKind = "dropout descriptor";
};

struct cudnnTensorStruct {
  static constexpr const char* kKind = "tensor descriptor";
  std::vector<int> sides, strides;
};

struct cudnnRNNStruct {
  static constexpr const char* kKind = "RNN descriptor";
  size_t inputs = 0, cells = 0, directions = 0;
  bool standard = false, padded = false, tf32 = false;
};

struct cudnnRNNDataStruct {
  static constexpr const char* kKind = "RNN data descriptor";
  cudnnRNNDataLayout_t layout{};
  size_t steps = 0, width = 0;
  std::vector<int> lengths;
  std::optional<float> fill;
};

namespace emulator {

constexpr int kBad = CUDNN_STATUS_BAD_PARAM;
constexpr int kUnsupported = CUDNN_STATUS_NOT_SUPPORTED;

// The driver's own refusals, such as a broken context, reach a caller as a failed execution.
inline cudnnStatus_t cudnnStatus(int code) {
  return code == 0 || code >= kBad ? cudnnStatus_t(code) : CUDNN_STATUS_EXECUTION_FAILED;
}

template <class Body>
cudnnStatus_t withHandle(const char* name, cudnnContext* handle, Body body) {
  return cudnnStatus(inContext(name, [&] {
    live(handle, kBad);
    body();
  }));
}

inline const cudnnRNNStruct& described(cudnnRNNStruct* rnn) {
  REQUIRE(live(rnn, kBad).cells > 0, kBad, "the RNN descriptor has not been set");
  return *rnn;
}

}  // namespace emulator

// cuDNN's handle and descriptors. They refuse what cuDNN 9.19 refuses, with the same status, and
// also whatever is not one float LSTM layer.
#include <algorithm>
#include <functional>

#include "cudnn_api.h"

using namespace emulator;

namespace {

constexpr int kMaxSteps = 65535;

template <class Body>
cudnnStatus_t onHost(const char* name, Body body) {
  return cudnnStatus(guarded(name, body));
}

}  // namespace

#define DESCRIPTOR(kind)                                                    \
  cudnnStatus_t cudnnCreate##kind##Descriptor(cudnn##kind##Struct** out) {  \
    return onHost(__func__, [&] { *out = create<cudnn##kind##Struct>(); }); \
  }                                                                         \
  cudnnStatus_t cudnnDestroy##kind##Descriptor(cudnn##kind##Struct* old) {  \
    return onHost(__func__, [&] { destroy(old, kBad); });                   \
  }

extern "C" {

DESCRIPTOR(Dropout)
DESCRIPTOR(Tensor)
DESCRIPTOR(RNN)
DESCRIPTOR(RNNData)

size_t cudnnGetVersion() { return 91900; }

size_t cudnnGetCudartVersion() { return 13000; }

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {9, 19, 0};
  if (unsigned(type) > 2) return CUDNN_STATUS_BAD_PARAM;
  *value = parts[type];
  return CUDNN_STATUS_SUCCESS;
}

const char* cudnnGetErrorString(cudnnStatus_t status) {
#define X(name, value) \
  if (status == name) return #name;
  CUDNN_STATUSES(X)
#undef X
  return "CUDNN_UNKNOWN_STATUS";
}

cudnnStatus_t cudnnCreate(cudnnContext** handle) {
  return cudnnStatus(inContext(__func__, [&] { *handle = create<cudnnContext>(); }));
}

cudnnStatus_t cudnnDestroy(cudnnContext* handle) {
  return cudnnStatus(releasing(__func__, [&] { destroy(handle, kBad); }));
}

cudnnStatus_t cudnnSetStream(cudnnContext* handle, CUstream stream) {
  return withHandle(__func__, handle, [&] {
    requireStream(stream);
    handle->stream = stream;
  });
}

cudnnStatus_t cudnnSetDropoutDescriptor(cudnnDropoutStruct* dropout, cudnnContext* handle,
                                        float rate, void*, size_t, unsigned long long) {
  return withHandle(__func__, handle, [&] {
    live(dropout, kBad);
    REQUIRE(rate == 0, kUnsupported, "dropout is not emulated");
  });
}

cudnnStatus_t cudnnSetTensorNdDescriptor(cudnnTensorStruct* tensor, cudnnDataType_t type, int rank,
                                         const int sides[], const int strides[]) {
  return onHost(__func__, [&] {
    REQUIRE(rank <= CUDNN_DIM_MAX, kUnsupported, "%d dimensions", rank);
    REQUIRE(rank >= 2 && *std::min_element(sides, sides + rank) > 0, kBad, "a bad shape");
    REQUIRE(type == CUDNN_DATA_FLOAT, kUnsupported, "only float is emulated");
    live(tensor, kBad) = {{sides, sides + rank}, {strides, strides + rank}};
  });
}

cudnnStatus_t cudnnSetRNNDescriptor_v8(cudnnRNNStruct* rnn, cudnnRNNAlgo_t algorithm,
                                       cudnnRNNMode_t cell, cudnnRNNBiasMode_t bias,
                                       cudnnDirectionMode_t direction, cudnnRNNInputMode_t input,
                                       cudnnDataType_t type, cudnnDataType_t precision,
                                       cudnnMathType_t maths, int32_t inputs, int32_t cells,
                                       int32_t projection, int32_t layers,
                                       cudnnDropoutStruct* dropout, uint32_t flags) {
  return onHost(__func__, [&] {
    REQUIRE(unsigned(algorithm) < CUDNN_RNN_ALGO_COUNT && unsigned(maths) <= CUDNN_FMA_MATH &&
                unsigned(bias) <= CUDNN_RNN_SINGLE_REC_BIAS &&
                unsigned(direction) <= CUDNN_BIDIRECTIONAL && flags <= CUDNN_RNN_PADDED_IO_ENABLED,
            kBad, "an unknown mode or flag");
    REQUIRE(inputs > 0 && cells > 0 && projection > 0 && layers > 0, kBad, "a size is below 1");
    if (dropout != nullptr) live(dropout, kBad);
    REQUIRE(cell == CUDNN_LSTM && bias == CUDNN_RNN_DOUBLE_BIAS && input == CUDNN_LINEAR_INPUT &&
                type == CUDNN_DATA_FLOAT && precision == type && projection == cells && layers == 1,
            kUnsupported, "only one plain float LSTM layer is emulated");
    live(rnn, kBad) = {.inputs = size_t(inputs),
                       .cells = size_t(cells),
                       .directions = direction == CUDNN_BIDIRECTIONAL ? 2u : 1u,
                       .standard = algorithm == CUDNN_RNN_ALGO_STANDARD,
                       .padded = flags == CUDNN_RNN_PADDED_IO_ENABLED,
                       .tf32 = maths != CUDNN_FMA_MATH && card().capability >= 80};
  });
}

cudnnStatus_t cudnnSetRNNDataDescriptor(cudnnRNNDataStruct* data, cudnnDataType_t type,
                                        cudnnRNNDataLayout_t layout, int steps, int batch,
                                        int width, const int lengths[], void* fill) {
  return onHost(__func__, [&] {
    REQUIRE(unsigned(layout) <= CUDNN_RNN_DATA_LAYOUT_BATCH_MAJOR_UNPACKED, kBad, "no such layout");
    REQUIRE(steps > 0 && batch > 0 && width > 0 && lengths, kBad, "a size is below 1");
    REQUIRE(steps <= kMaxSteps, kUnsupported, "%d steps", steps);
    REQUIRE(type == CUDNN_DATA_FLOAT, kUnsupported, "only float is emulated");
    auto [shortest, longest] = std::minmax_element(lengths, lengths + batch);
    REQUIRE(*shortest >= 0 && *longest <= steps, kBad, "a length is not from 0 to %d", steps);
    REQUIRE(layout != CUDNN_RNN_DATA_LAYOUT_SEQ_MAJOR_PACKED ||
                (*shortest > 0 && lengths[0] == steps &&
                 std::is_sorted(lengths, lengths + batch, std::greater<>())),
            kBad, "packed lengths must fall from the longest to at least 1");
    live(data, kBad) = {layout, size_t(steps), size_t(width), {lengths, lengths + batch}};
    if (fill != nullptr) data->fill = *static_cast<float*>(fill);
  });
}

}  // extern "C"

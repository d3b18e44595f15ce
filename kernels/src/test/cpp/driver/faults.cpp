// Turns a kernel's bad access into a CUDA error: from a guard page, or from the checks of alignment
// and array bounds that the compiler adds to kernels.
#include <pthread.h>
#include <signal.h>
#include <ucontext.h>

#include <atomic>
#include <mutex>

#include "grid.h"
#include "runtime.h"

namespace emulator {
namespace {

std::atomic<pthread_t> kernelThread;
struct sigaction previous;

[[noreturn]] void reportBadAddress(void* address) {
  abandonKernel(CUDA_ERROR_ILLEGAL_ADDRESS, "touched %p, outside its memory", address);
}

void onFault(int signal, siginfo_t* info, void* context) {
  if (kernelThread == pthread_self()) {
    // Returning into the report, and not calling it, lets the system restore the signal mask.
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    registers[REG_RSP] = ((registers[REG_RSP] - 256) & -16) - 8;
    registers[REG_RDI] = reinterpret_cast<greg_t>(info->si_addr);
    registers[REG_RIP] = reinterpret_cast<greg_t>(reportBadAddress);
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(signal, info, context);  // The JVM faults on purpose, and often.
  } else {
    sigaction(signal, &previous, nullptr);
  }
}

// How the data of each of the compiler's checks begins.
struct SourceLocation {
  const char* file;
  unsigned line;
};

}  // namespace

FaultTrap::FaultTrap() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    sigaction(SIGSEGV, nullptr, &previous);
    struct sigaction action = previous;
    action.sa_flags |= SA_SIGINFO;
    action.sa_sigaction = onFault;
    sigaction(SIGSEGV, &action, nullptr);
  });
  kernelThread = pthread_self();
}

FaultTrap::~FaultTrap() { kernelThread = 0; }

extern "C" void __ubsan_handle_type_mismatch_v1_abort(void* data, void* address) {
  auto* at = static_cast<SourceLocation*>(data);
  abandonKernel(CUDA_ERROR_MISALIGNED_ADDRESS, "%s:%u: misaligned access at %p", at->file, at->line,
                address);
}

extern "C" void __ubsan_handle_out_of_bounds_abort(void* data, void* index) {
  auto* at = static_cast<SourceLocation*>(data);
  abandonKernel(CUDA_ERROR_ILLEGAL_ADDRESS, "%s:%u: index %d is outside its array", at->file,
                at->line, int(reinterpret_cast<intptr_t>(index)));
}

}  // namespace emulator

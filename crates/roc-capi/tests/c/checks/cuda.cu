// An NVIDIA card, through the CUDA runtime: the program's own memory, non-blocking stream and graphs.
#include <memory>

#include "check.h"
#include "device.h"

namespace device {

const Kind kind = Kind::card;

static cudaStream_t own_stream() {
    static cudaStream_t stream;
    if (!stream) OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

void* stream() { return own_stream(); }

void* allocate(size_t bytes) {
    void* memory;
    if (cudaMalloc(&memory, bytes) == cudaSuccess) return memory;
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
    return nullptr;
}

void release(void* memory, size_t) { OK(cudaFree(memory)); }

void copy(void* to, const void* from, size_t bytes) {
    OK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, own_stream()));
}

void upload(void* to, const void* from, size_t bytes) {
    copy(to, from, bytes);
    OK(cudaStreamSynchronize(own_stream()));
}

void download(void* to, const void* from, size_t bytes) { upload(to, from, bytes); }

static __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {
    }
}

void delay() {
    constexpr long long many_launches_long = 300'000;
    spin<<<1, 1, 0, own_stream()>>>(many_launches_long);
    OK(cudaGetLastError());
}

std::function<void()> capture(const std::function<void()>& calls) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    OK(cudaStreamBeginCapture(own_stream(), cudaStreamCaptureModeGlobal));
    calls();
    OK(cudaStreamEndCapture(own_stream(), &graph));
    OK(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    OK(cudaGraphDestroy(graph));
    std::shared_ptr<CUgraphExec_st> owned(executable, cudaGraphExecDestroy);
    return [owned] { OK(cudaGraphLaunch(owned.get(), own_stream())); };
}

void allow_default_stream(bool) {}

}  // namespace device

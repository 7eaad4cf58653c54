// The emulator as an AMD card. The host cannot touch its memory, and it refuses work on the default stream.
#include "check.h"
#include "device.h"

extern "C" {
int hipStreamCreateWithFlags(void** stream, unsigned flags);
int hipMalloc(void** memory, size_t bytes);
int hipFree(void* memory);
int hipMemcpyHtoDAsync(void* to, const void* from, size_t bytes, void* stream);
int hipMemcpyDtoHAsync(void* to, const void* from, size_t bytes, void* stream);
int hipMemcpyDtoDAsync(void* to, const void* from, size_t bytes, void* stream);
void roc_emulator_hide_memory();
void roc_emulator_forbid_default_stream(bool forbids);
}

namespace device {

const Kind kind = Kind::emulated;

void* stream() {
    static void* stream;
    if (!stream) {
        OK(hipStreamCreateWithFlags(&stream, 1));
        roc_emulator_hide_memory();
    }
    return stream;
}

void* allocate(size_t bytes) {
    void* memory;
    return hipMalloc(&memory, bytes) == 0 ? memory : nullptr;
}

void release(void* memory, size_t) { OK(hipFree(memory)); }
void upload(void* to, const void* from, size_t bytes) { OK(hipMemcpyHtoDAsync(to, from, bytes, stream())); }
void download(void* to, const void* from, size_t bytes) { OK(hipMemcpyDtoHAsync(to, from, bytes, stream())); }
void copy(void* to, const void* from, size_t bytes) { OK(hipMemcpyDtoDAsync(to, from, bytes, stream())); }
void delay() {}
std::function<void()> capture(const std::function<void()>&) { return {}; }
void allow_default_stream(bool allowed) { roc_emulator_forbid_default_stream(!allowed); }

}  // namespace device

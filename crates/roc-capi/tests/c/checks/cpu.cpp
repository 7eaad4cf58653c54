// The device is the host.
#include <sys/mman.h>

#include <cstring>

#include "device.h"

namespace device {

const Kind kind = Kind::cpu;

void* stream() {
    static char any_address;
    return &any_address;
}

void* allocate(size_t bytes) {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

void release(void* memory, size_t bytes) { munmap(memory, bytes); }
void upload(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
void download(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
void copy(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }
void delay() {}
std::function<void()> capture(const std::function<void()>&) { return {}; }
void allow_default_stream(bool) {}

}  // namespace device

// What a program needs of its own runtime. cpu.cpp, emulated.cpp and cuda.cu each supply it.
#pragma once

#include <cstddef>
#include <functional>

namespace device {

enum class Kind { cpu, emulated, card };
extern const Kind kind;

// The program's one stream, which does not wait for the default stream.
void* stream();

// Memory that costs a host nothing until it is touched. It is null if a card has no room.
void* allocate(size_t bytes);
void release(void* memory, size_t bytes);

// These two wait for the stream.
void upload(void* to, const void* from, size_t bytes);
void download(void* to, const void* from, size_t bytes);

// These two only queue their work. The delay lets work that is on another stream get ahead.
void copy(void* to, const void* from, size_t bytes);
void delay();

// Captures what `calls` queues, and returns a function that launches it. Without graphs, that function is empty.
std::function<void()> capture(const std::function<void()>& calls);

// Where work on the default stream can be noticed, it is an error unless it is allowed.
void allow_default_stream(bool allowed);

}  // namespace device

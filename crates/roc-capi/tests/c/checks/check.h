// Assertions. The first that fails ends the program.
#pragma once

#include <cstdio>
#include <cstdlib>

#define EXPECT(...) expect_equal(bool(__VA_ARGS__), true, #__VA_ARGS__, __FILE__, __LINE__)
#define GIVES(expected, ...) expect_equal(__VA_ARGS__, expected, #__VA_ARGS__, __FILE__, __LINE__)

// Success is 0 in every library here.
#define OK(...) GIVES(0, __VA_ARGS__)

inline void expect_equal(long long found, long long expected, const char* text, const char* file, int line) {
    if (found == expected) return;
    std::fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, found, expected);
    std::exit(EXIT_FAILURE);
}

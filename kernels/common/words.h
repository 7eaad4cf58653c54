// The widest access to memory.
#pragma once
#include "common/platform.h"

struct alignas(16) Words {
    u32 word[4];
};

// Stores to global memory in one instruction, where NVIDIA's compiler would split an assignment in four.
DEVICE void store_global(Words* place, Words words) {
#if ROC_PTX
    const u32* word = words.word;
    asm volatile("st.global.v4.u32 [%0], {%1, %2, %3, %4};"
                 : : "l"(place), "r"(word[0]), "r"(word[1]), "r"(word[2]), "r"(word[3]) : "memory");
#else
    *place = words;
#endif
}

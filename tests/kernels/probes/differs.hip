// Compares batches that are too large to download.
#include "common/platform.h"

// Sets a flag unless `words` is `expected` over and over. A block takes one repetition.
template <class> struct Differs {
    struct Arguments {
        const unsigned* words;
        const unsigned* expected;
        i64 period;
        int* flag;
    };
    static constexpr int THREADS = 256, RESIDENT = 1;

    static DEVICE void run(const Arguments& arguments, i64 block) {
        for (i64 word = threadIdx.x; word < arguments.period; word += THREADS)
            if (arguments.words[block * arguments.period + word] != arguments.expected[word]) *arguments.flag = 1;
    }
};

// Follows the ENTRY of a module, and tells the emulator about it. `Exports` has a twin in module.rs.

extern "C" __attribute__((visibility("hidden"))) char __bss_start[], _end[];

struct Exports {
    emulator::Running* running;
    void (*call)(void (*entry)(Entry::Arguments, i64), void** parameters);
    char *shared_start, *shared_end;
    unsigned most_threads, wave;
};

extern "C" __global__ const Exports emulator_exports = {
    &emulator::running,
    [](auto entry, void** parameters) {
        entry(*static_cast<Entry::Arguments*>(parameters[0]), *static_cast<i64*>(parameters[1]));
    },
    __bss_start,
    _end,
    Entry::THREADS,
    ROC_WAVE,
};

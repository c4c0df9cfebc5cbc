// SPDX-License-Identifier: LGPL-2.1-or-later
// What a test can ask of the mock driver, through the symbol `mock_cuda_controls`. A real driver has no such
// symbol.
#pragma once

#include <cstddef>

namespace mock_cuda {

struct Controls {
    // Makes one call return `error`: the one after `skipped` more of `function`, or of any if that is null.
    // A call that releases something still does so.
    void (*fail_call)(const char* function, long skipped, int error);

    // Calls off a failure that has not come. Gives the function that failed, or null.
    const char* (*stop_failing)();

    long (*count_calls)(const char* function);
    size_t (*page_locked_bytes)();

    // Of all threads.
    long (*live_contexts)();
    long (*pushed_contexts)();
};

} // namespace mock_cuda

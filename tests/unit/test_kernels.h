// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernels in test_kernels.cu.
#pragma once

#include <stdint.h>

struct RootsParams {
    uint64_t* counts; // of the inputs tried, and of the wrong roots
    uint32_t stride;  // 1 tries them all
};

constexpr int reduction_threads = 256;

struct ReductionParams {
    uint64_t* results; // for each thread, the sum and the maximum of what its block's threads bring
};

// SPDX-License-Identifier: LGPL-2.1-or-later
// What the host and a preemptible kernel share.
#pragma once

#include <stdint.h>

namespace cudavf {

// Both are launch IDs.
struct PreemptionState {
    uint32_t stop_requested; // written by the host
    uint32_t suspended;      // written by the kernel
};

// All zero for an ordinary launch.
struct PreemptionParams {
    PreemptionState* state;
    uint32_t* positions; // each thread's next block
    uint32_t launch_id;  // unique, so that a late stop request is harmless
    bool resumes;
};

namespace tuning {

// A preemptible launch divides its blocks into waves.
constexpr unsigned min_wave_count = 8;
constexpr unsigned max_wave_blocks = 512;

} // namespace tuning
} // namespace cudavf

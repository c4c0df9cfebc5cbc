// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the threads of a block as fibers, so that barriers and warps behave as on a GPU.
#pragma once

#include <cstdint>
#include <functional>

namespace mock_cuda {

struct Dim3 {
    unsigned x = 1, y = 1, z = 1;
};

// Of the thread that is running. The driver's lock guards it.
inline struct Position {
    Dim3 grid, block, block_index, thread_index;
} position;

// Each thread runs until it ends or has to wait, and the last starts first. So a thread that skips a wait
// sees nothing of what the threads before it should have written.
void run_block(const std::function<void()>& thread);

// Until every thread of the block that has not ended is there.
void wait_for_block();

// Until all 32 threads of the warp are there. Gives the value that each of them brought.
const uint32_t* exchange_in_warp(uint32_t value);

} // namespace mock_cuda

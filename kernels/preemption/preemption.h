// SPDX-License-Identifier: LGPL-2.1-or-later
// Runs the blocks of a kernel in waves, so that the host can suspend it between two of them.
#pragma once

#include "kernels/common/intrinsics.h"
#include "kernels/common/tuning.h"
#include "preemption_params.h"

namespace cudavf {

// The grid is one wave. An ordinary launch has all blocks in a single wave.
template <class Kernel, class Params>
DEVICE void run_waves(const Params& params, const PreemptionParams& preemption, uint32_t block_count)
{
    const uint32_t thread = get_block_index() * tuning::block_threads + get_thread_index();
    uint32_t position = preemption.resumes ? load_volatile(preemption.positions + thread) : 0;

    // Counting from the first wave, not from `position`, shows the compiler that `block` is uniform in a
    // warp, which halves the registers that it keeps for each thread.
    for (uint32_t block = get_block_index(); block < block_count; block += get_grid_size()) {
        if (vote_any(block < position))
            continue;
        Kernel::run_block(params, block);
        position = block + get_grid_size();
        // A warp stops as a whole, because its threads exchange values.
        if (position < block_count &&
            vote_any(load_volatile(&preemption.state->stop_requested) == preemption.launch_id)) {
            store_scalar<4>(&preemption.state->suspended, preemption.launch_id);
            break;
        }
    }

    if (preemption.positions)
        store_scalar<4>(preemption.positions + thread, position);
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Packs several jobs, such as the planes of an image, into the blocks of one launch.
#pragma once

#include "plane.h"

namespace cudavf {

template <int max_job_count>
struct BlockMap {
    uint32_t first_block[max_job_count]; // block_count for the jobs that are not used
    uint32_t block_count;
    int job_count;

    // Returns the job's index.
    constexpr int add_job(uint32_t job_block_count)
    {
        block_count += job_block_count;
        for (int i = job_count + 1; i < max_job_count; i++)
            first_block[i] = block_count;
        return job_count++;
    }
};

} // namespace cudavf

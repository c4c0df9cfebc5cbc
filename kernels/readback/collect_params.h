// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that moves the results of several frames to the host.
#pragma once

#include "kernels/common/plane.h"

namespace cudavf {

struct CollectJob {
    uint32_t* results; // are left as zeros
    uint32_t* on_host; // pinned
    uint32_t word_count;
};

struct CollectParams {
    static constexpr int max_job_count = 16;

    uint32_t blocks_per_job;
    CollectJob jobs[max_job_count];
};

} // namespace cudavf

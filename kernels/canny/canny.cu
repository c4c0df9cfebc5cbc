// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the filter, the step and the storage.
#include "canny.h"

#define CANNY_KERNEL(filter, step, storage)                                                                  \
    KERNEL(NAME, cudavf::CannyParams, cudavf::tuning::block_threads,                                         \
           cudavf::tuning::get_resident_canny_blocks(cudavf::CannyStep::step))                               \
    {                                                                                                        \
        cudavf::run_canny_step<cudavf::CannyStep::step, cudavf::Storage::storage>(params);                   \
    }

WITH_VARIANT(CANNY_KERNEL, VARIANT)

// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT its operator, storage and features.
#include "gradient.h"

#define GRADIENT_KERNEL(op, storage, features)                                                               \
    KERNEL(                                                                                                  \
        NAME, cudavf::GradientParams, cudavf::tuning::block_threads,                                         \
        cudavf::tuning::get_resident_gradient_blocks(cudavf::Storage::storage, cudavf::Features::features))  \
    {                                                                                                        \
        using namespace cudavf;                                                                              \
        GradientKernel<operators::op, Storage::storage, Features::features>::run_kernel(params);             \
    }

WITH_VARIANT(GRADIENT_KERNEL, VARIANT)

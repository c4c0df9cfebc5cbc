// SPDX-License-Identifier: LGPL-2.1-or-later
#include "coeffs.h"
#include "resample.h"

KERNEL(resample, cudavf::ResampleParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::resample_tile(params);
}

KERNEL(compute_coeffs, cudavf::CoeffParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::compute_all_coeffs(params);
}

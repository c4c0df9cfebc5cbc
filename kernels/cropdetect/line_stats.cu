// SPDX-License-Identifier: LGPL-2.1-or-later
// Compiled once for each variant: NAME is its name, and VARIANT the family, a Summand and the bytes of a
// pixel.
#include "line_stats.h"

#define LINES_KERNEL(family, input, pixel_bytes)                                                             \
    KERNEL(NAME, cudavf::LineStatsParams, cudavf::tuning::line_threads,                                      \
           cudavf::tuning::get_line_blocks(cudavf::ReductionInput::input))                                   \
    {                                                                                                        \
        cudavf::LineStatsKernel<cudavf::ReductionInput::input, pixel_bytes>::measure_tile(params);           \
    }

WITH_VARIANT(LINES_KERNEL, VARIANT)

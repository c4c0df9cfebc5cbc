// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that sums up each row and each column of an image.
#pragma once

#include "kernels/common/plane.h"

namespace cudavf {

// What a pixel adds: its luma, or the sum of its R, G and B; or 1 if that is above a threshold.
enum class ReductionInput { level, brighter };

struct LineSums {
    uint64_t sum;
    uint32_t maximum;
};

struct LineStatsParams {
    Plane src;
    BitEncoding encoding;
    uint32_t threshold;
    int tile_count_x;
    LineSums *rows, *columns;
};

namespace tuning {

// A tile is a warp wide, and its warps lie one below the other.
constexpr int line_warps = 8;
constexpr int line_threads = 32 * line_warps;
constexpr int line_strip_rows = 8;

// On one multiprocessor, so that all of a 4K frame is under way at once. Counting is of single lines.
constexpr int get_line_blocks(ReductionInput input)
{
    return input == ReductionInput::level ? 3 : 1;
}

} // namespace tuning
} // namespace cudavf

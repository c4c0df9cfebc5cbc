// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that swaps rows and columns. Negative pitches make that any 90-degree
// rotation.
#pragma once

#include "kernels/common/block_map.h"
#include "kernels/scale/tuning.h"

namespace cudavf {

struct TransposeJob {
    Plane src;
    Plane dst;
    int pixel_bytes; // 1, 2 or 4
    uint32_t tile_count_x;
};

struct TransposeParams {
    BlockMap<max_planes> blocks;
    TransposeJob planes[max_planes];
    uint32_t valid_mask;
};

} // namespace cudavf

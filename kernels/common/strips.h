// SPDX-License-Identifier: LGPL-2.1-or-later
// How one launch covers all planes: each thread takes a strip, one vector wide and a few rows tall.
#pragma once

#include "block_map.h"
#include "tuning.h"

namespace cudavf {

struct Strips {
    int rows;
    BlockMap<max_planes> blocks;
    uint32_t column_count[max_planes];

    // A plane whose dst has no height gets no blocks.
    static constexpr Strips from_planes(const PlaneBlit (&planes)[max_planes], int rows)
    {
        Strips strips{rows, {}, {}};
        for (int i = 0; i < max_planes; i++) {
            const int column_count = divide_ceil(planes[i].dst.width, vector_bytes);
            strips.column_count[i] = column_count;
            strips.blocks.add_job(
                divide_ceil(column_count * divide_ceil(planes[i].dst.height, rows), tuning::block_threads));
        }
        return strips;
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// One launch of the scale kernel: each block finds its job, and makes one tile of it.
#pragma once

#include "resample_tile.h"

namespace cudavf {

// A blur may be writing the bytes on either side, so those before dst's first whole vector go singly.
DEVICE void copy_tile(const ResampleJob& job, uint32_t index)
{
    const Plane& src = job.src;
    const Plane dst{job.dst.data, job.dst.pitch, src.width, src.height};
    const uint32_t used = job.src_encoding.valid_mask;
    const int left = static_cast<int>(index % job.tile_count_x) * copy_tile_bytes;
    const int top = static_cast<int>(index / job.tile_count_x) * tuning::tile_rows;
    const int head = compute_min((vector_bytes - get_misalignment(dst.data)) % vector_bytes, src.width);

    NO_UNROLL
    for (unsigned item = get_thread_index(); item < vector_bytes * tuning::tile_rows;
         item += get_block_size()) {
        const int column = static_cast<int>(item % vector_bytes);
        const int y = top + static_cast<int>(item / vector_bytes);
        if (y >= src.height)
            return;
        if (const int x = head + left + column * vector_bytes; x < src.width)
            write_vector(dst, x, y, mask_vector(read_vector(get_row_address(src, y), x, src.width, 0), used));
        if (left + column < head)
            store_scalar<1>(get_row_address(dst, y, column), load_scalar<1>(get_row_address(src, y, column)) &
                                                                 extract_word(used, 0, column % 2));
    }
}

DEVICE void resample_tile(const ResampleParams& params)
{
    SHARED ResampleTile::Buffer buffer;
    const int index = find_job(params.blocks, get_block_index());
    const ResampleJob& job = params.jobs[index];
    const uint32_t tile = get_block_index() - params.blocks.first_block[index];
    if (job.kind == JobKind::copy)
        copy_tile(job, tile);
    else
        ResampleTile(job, tile, buffer).filter_tile();
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Swaps rows and columns. A block takes a square through shared memory, so that it reads and writes whole
// cache lines.
#pragma once

#include "kernels/common/rows.h"
#include "transpose_params.h"

namespace cudavf {

constexpr int transpose_tile_vectors = tuning::transpose_tile_bytes / vector_bytes;
using TransposeBuffer = AlignedVector[tuning::transpose_tile_bytes][transpose_tile_vectors];

template <int pixel_bytes>
class TransposedTile {
public:
    DEVICE TransposedTile(const TransposeJob& job, uint32_t index, TransposeBuffer& buffer)
        : job_(job), buffer_(buffer), x_(static_cast<int>(index % job.tile_count_x) * side),
          y_(static_cast<int>(index / job.tile_count_x) * side)
    {
    }

    DEVICE void transpose_tile(uint32_t valid_mask) const
    {
        read_tile();
        sync_threads();
        write_tile(valid_mask);
    }

private:
    static constexpr int side = tuning::transpose_tile_bytes / pixel_bytes;
    static constexpr int per_vector = vector_bytes / pixel_bytes;
    static constexpr int per_word = 4 / pixel_bytes;
    static constexpr int rows_per_step =
        tuning::block_threads / transpose_tile_vectors; // rows that a block takes at once

    // Threads side by side take the vectors of one row, in the source and in dst.
    static DEVICE int get_thread_vector()
    {
        return static_cast<int>(get_thread_index() % transpose_tile_vectors);
    }
    static DEVICE int get_thread_row()
    {
        return static_cast<int>(get_thread_index() / transpose_tile_vectors);
    }

    // The rows that make one vector of dst share an order, and each such group has another. A warp
    // then reads a column from all banks.
    DEVICE AlignedVector& get_slot(int row, int vector) const
    {
        return buffer_[row][vector ^ row / per_vector];
    }

    DEVICE void read_tile() const
    {
        const Plane& src = job_.src;
        const int x = x_ * pixel_bytes + get_thread_vector() * vector_bytes;
        const auto row = [&](int i) {
            return get_row_address(src,
                                   compute_min(y_ + get_thread_row() + i * rows_per_step, src.height - 1));
        };
        if (has_aligned_rows(src) && x + vector_bytes <= src.width) {
            Vector vectors[side / rows_per_step];
            UNROLL
            for (int i = 0; i < side / rows_per_step; i++)
                vectors[i] = load_vector<Reuse::streaming>(row(i) + x);
            UNROLL
            for (int i = 0; i < side / rows_per_step; i++)
                get_slot(get_thread_row() + i * rows_per_step, get_thread_vector()) = {vectors[i]};
        } else if (x < src.width) {
            NO_UNROLL
            for (int i = 0; i < side / rows_per_step; i++)
                get_slot(get_thread_row() + i * rows_per_step,
                         get_thread_vector()) = {read_vector(row(i), x, src.width, 0)};
        }
    }

    DEVICE void write_tile(uint32_t valid_mask) const
    {
        const Plane& dst = job_.dst;
        const int x = y_ * pixel_bytes + get_thread_vector() * vector_bytes;
        if (x >= dst.width)
            return;
        NO_UNROLL
        for (int word = get_thread_row(); word < side / per_word; word += rows_per_step) {
            uint32_t column[per_vector];
            UNROLL
            for (int i = 0; i < per_vector; i++)
                column[i] = get_slot(get_thread_vector() * per_vector + i, word / 4).word[word % 4];
            UNROLL
            for (int pixel = 0; pixel < per_word; pixel++)
                if (const int y = x_ + word * per_word + pixel; y < dst.height)
                    write_vector(dst, x, y, mask_vector(gather_pixels(column, pixel), valid_mask));
        }
    }

    // The same pixel of each word.
    static DEVICE Vector gather_pixels(const uint32_t (&column)[per_vector], int pixel)
    {
        Vector v;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const uint32_t* words = column + i * per_word;
            if constexpr (pixel_bytes == 1)
                v.word[i] = collect_bytes(words[0], words[1], words[2], words[3], pixel);
            else if constexpr (pixel_bytes == 2)
                v.word[i] = interleave_pixels<2>(words[0], words[1], pixel);
            else
                v.word[i] = words[0];
        }
        return v;
    }

    const TransposeJob job_;
    TransposeBuffer& buffer_;
    int x_, y_; // of the tile in the source, in pixels
};

DEVICE void transpose_image(const TransposeParams& params)
{
    SHARED TransposeBuffer buffer;
    const int plane = find_job(params.blocks, get_block_index());
    const TransposeJob& job = params.planes[plane];
    const uint32_t tile = get_block_index() - params.blocks.first_block[plane];
    if (job.pixel_bytes == 1)
        TransposedTile<1>(job, tile, buffer).transpose_tile(~0U);
    else if (job.pixel_bytes == 2)
        TransposedTile<2>(job, tile, buffer).transpose_tile(params.valid_mask);
    else
        TransposedTile<4>(job, tile, buffer).transpose_tile(params.valid_mask);
}

} // namespace cudavf

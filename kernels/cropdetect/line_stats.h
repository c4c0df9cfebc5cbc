// SPDX-License-Identifier: LGPL-2.1-or-later
// Adds up an image along its rows and its columns in one pass.
#pragma once

#include "kernels/common/reduce.h"
#include "kernels/common/samples.h"
#include "line_stats_params.h"

namespace cudavf {

template <ReductionInput input, int pixel_bytes>
class LineStatsKernel {
public:
    static DEVICE void measure_tile(const LineStatsParams& params)
    {
        const Plane& src = params.src;
        const int lane = static_cast<int>(get_thread_index() % warp_size);
        const int warp = static_cast<int>(get_thread_index() / warp_size);
        const int left = static_cast<int>(get_block_index() % params.tile_count_x) * tile_width;
        const int top =
            (static_cast<int>(get_block_index() / params.tile_count_x) * tuning::line_warps + warp) *
            strip_rows;
        const int x = (left + lane * count) * pixel_bytes;

        Vector stored[strip_rows] = {};
        fetch_strip(src, x, top, stored);

        SHARED Partial per_warp[tuning::line_warps][count][warp_size + 1]; // one more, for other banks
        Partial rows[strip_rows] = {};
        UNROLL
        for (int c = 0; c < count; c++) {
            Partial column{};
            UNROLL
            for (int i = 0; i < strip_rows; i++) {
                const uint32_t value = get_pixel_value(stored[i], c, params);
                rows[i].merge_partial({value, value});
                column.merge_partial({value, value});
            }
            per_warp[warp][c][lane] = column;
        }

        // A lane for each row, so that their atomics go out together.
        Partial own_row{};
        UNROLL
        for (int i = 0; i < strip_rows; i++) {
            const Partial row{reduce_warp(rows[i].sum, Sum{}), reduce_warp(rows[i].maximum, Maximum{})};
            own_row = lane == i ? row : own_row;
        }
        if (lane < compute_min(strip_rows, src.height - top))
            own_row.flush_to(params.rows[top + lane]);

        sync_threads();
        const int width = compute_min(src.width / pixel_bytes - left, tile_width);
        for (int i = static_cast<int>(get_thread_index()); i < width; i += tuning::line_threads) {
            Partial column{};
            UNROLL
            for (const auto& warp_partials : per_warp)
                column.merge_partial(warp_partials[i % count][i / count]);
            column.flush_to(params.columns[left + i]);
        }
    }

private:
    static constexpr int count = vector_bytes / pixel_bytes;
    static constexpr int tile_width = warp_size * count;
    static constexpr int strip_rows = tuning::line_strip_rows;

    struct Partial {
        uint32_t sum, maximum;

        DEVICE void merge_partial(const Partial& other)
        {
            sum += other.sum;
            maximum = compute_max(maximum, other.maximum);
        }

        DEVICE void flush_to(LineSums& line) const
        {
            atomic_add(&line.sum, sum);
            atomic_max(&line.maximum, maximum);
        }
    };

    // Leaves zeros beyond the plane, which add nothing.
    static DEVICE void fetch_strip(const Plane& src, int x, int top, Vector (&strip)[strip_rows])
    {
        const int bytes = compute_min(src.width - x, vector_bytes);
        if (has_aligned_rows(src) && bytes == vector_bytes) {
            UNROLL
            for (int i = 0; i < strip_rows; i++)
                if (top + i < src.height)
                    strip[i] = load_vector(get_row_address(src, top + i, x));
            return;
        }
        // All rows at once, so that only the first round waits for memory.
        NO_UNROLL
        for (int byte = bytes - 1; byte >= 0; byte--) {
            uint32_t read[strip_rows] = {};
            UNROLL
            for (int i = 0; i < strip_rows; i++)
                if (top + i < src.height)
                    read[i] = load_scalar<1>(get_row_address(src, top + i, x + byte));
            UNROLL
            for (int i = 0; i < strip_rows; i++)
                strip[i] = extract_vector(repeat_word(read[i] << 24), strip[i], vector_bytes - 1);
        }
    }

    static DEVICE uint32_t get_pixel_value(const Vector& v, int index, const LineStatsParams& params)
    {
        uint32_t value = 0;
        if constexpr (pixel_bytes == 1)
            value = SampleTraits<1>::extract_sample(v, index);
        else if constexpr (pixel_bytes == 2)
            value = SampleTraits<2>::extract_sample(v, index) >> params.encoding.bit_shift;
        else
            value = SampleTraits<1>::extract_sample(v, 4 * index) +
                    SampleTraits<1>::extract_sample(v, 4 * index + 1) +
                    SampleTraits<1>::extract_sample(v, 4 * index + 2);
        return input == ReductionInput::level ? value : value > params.threshold;
    }
};

} // namespace cudavf

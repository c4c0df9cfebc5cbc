// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernels/common/reduce.h"
#include "sample_colors_params.h"

KERNEL(sample_colors, cudavf::SampleColorsParams, cudavf::color_sample_count, cudavf::tuning::resident_blocks)
{
    using namespace cudavf;
    const ColorArea& area = params.areas[get_block_index()];
    if (!area.data)
        return;

    // A lattice with this stride covers an area evenly, whatever its shape.
    constexpr int stride = 49;
    const auto index = static_cast<int64_t>(get_thread_index());
    const int64_t x = index * area.width / color_sample_count;
    const int64_t y = index * stride % color_sample_count * area.height / color_sample_count;
    const uint8_t* address = area.data + y * area.pitch + x * area.step; // may be odd
    const uint32_t stored =
        load_scalar<1>(address) | (params.encoding.depth > 8 ? load_scalar<1>(address + 1) << 8 : 0);

    const uint32_t sum = reduce_block<color_sample_count>(stored >> params.encoding.bit_shift, Sum{});
    if (get_thread_index() == 0)
        atomic_add(&params.sums[get_block_index()].sum, sum);
}

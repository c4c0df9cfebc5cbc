// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts the color of each node of the table.
#include "light.h"
#include "reshape.h"
#include "tone_map.h"

namespace cudavf {
namespace {

DEVICE Color convert_color(const Color& coordinates, const LutParams& params)
{
    Color color = coordinates.apply_matrix(params.to_signal);
    if (params.reshapes)
        color = reshape_color(color, params.reshaping).apply_matrix(params.from_reshaped);
    color = decode_color(color, params.src_transfer).apply_matrix(params.to_bt2020);
    color = map_tone(color, params).apply_matrix(params.to_dst_primaries);
    if (params.compresses_gamut)
        color = compress_gamut(color, params.dst_luminance, params.dst_transfer.black);
    return encode_color(color, params.dst_transfer)
        .map_components([](float value) { return saturate_float(value); })
        .apply_matrix(params.to_codes);
}

DEVICE void build_node(const LutParams& params)
{
    const uint32_t index = get_block_index() * tuning::block_threads + get_thread_index();
    const uint32_t luma = index % lut::node_count, column = index / lut::node_count;
    const uint32_t blue = column % lut::node_count, red = column / lut::node_count;
    if (red >= lut::node_count)
        return;
    const auto get_chroma = [&](uint32_t node) {
        return 0.5F +
               lut::unwarp_chroma(static_cast<float>(node) / lut::cell_count - 0.5F, params.chroma_warp);
    };
    const Color codes = convert_color(
        {{static_cast<float>(luma) / lut::cell_count, get_chroma(blue), get_chroma(red)}}, params);
    UNROLL
    for (int c = 0; c < 3; c++) {
        uint8_t* cell =
            params.table + (column * lut::blue_stride + luma * lut::cell_bytes + lut::get_pair_offset(c));
        const uint32_t code = truncate_float<2>(codes[c] + 0.5F);
        if (luma < lut::cell_count)
            store_scalar<2>(cell, code);
        if (luma > 0) // the upper end of the cell below
            store_scalar<2>(cell - lut::cell_bytes + 2, code);
    }
}

} // namespace
} // namespace cudavf

KERNEL(build_lut, cudavf::LutParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::build_node(params);
}

// SPDX-License-Identifier: LGPL-2.1-or-later
// Draws glyphs into an image in place, one after the other, as the subtitles filter does.
#include "glyph_params.h"
#include "kernels/common/rows.h"

namespace cudavf {
namespace {

// The mean of the mask over the pixels of the sample at pixel x, y.
DEVICE uint32_t read_coverage(const Glyph& glyph, const uint8_t* masks, int x, int y, int shift_x,
                              int shift_y)
{
    uint32_t sum = 0;
    for (int row = y - glyph.rect.y; row <= y - glyph.rect.y + shift_y; row++)
        for (int column = x - glyph.rect.x; column <= x - glyph.rect.x + shift_x; column++)
            if (is_in_range(row, glyph.rect.height) && is_in_range(column, glyph.rect.width))
                sum += load_scalar<1>(masks + (glyph.mask_offset + row * glyph.rect.width + column));
    return sum >> (shift_x + shift_y);
}

// At 8 bits this has the rounding of FFmpeg's drawing functions, whose error would add up over several
// glyphs.
DEVICE uint32_t blend_code(uint32_t code, uint32_t color, uint32_t opacity, uint32_t coverage, int depth)
{
    if (depth == 8) {
        constexpr uint32_t opaque = 0x1010101;
        const uint32_t weight = ((0x10307 * opacity + 3) >> 8) * coverage;
        return (code * (opaque - weight) + color * weight) >> 24;
    }
    constexpr uint32_t opaque = 255 * 255;
    const uint32_t weight = opacity * coverage;
    return (code * (opaque - weight) + color * weight + opaque / 2) / opaque;
}

DEVICE void draw_sample(const GlyphParams& params, const GlyphTile& tile, int c, int x, int y)
{
    const auto& [plane, step, shift_x, shift_y] = params.components[c];
    const BitEncoding& encoding = params.encoding;
    uint8_t* address = get_row_address(plane, y >> shift_y, (x >> shift_x) * step);
    uint32_t code =
        encoding.depth == 8 ? load_scalar<1>(address) : load_scalar<2>(address) >> encoding.bit_shift;
    NO_UNROLL
    for (uint32_t i = tile.first_index; i < tile.end_index; i++) {
        const Glyph& glyph = params.list.glyphs[params.list.indices[i]];
        code = blend_code(code, glyph.color[c], glyph.opacity,
                          read_coverage(glyph, params.list.masks, x, y, shift_x, shift_y), encoding.depth);
    }
    if (encoding.depth == 8)
        store_scalar<1>(address, code);
    else
        store_scalar<2>(address, code << encoding.bit_shift);
}

DEVICE void draw_tile(const GlyphParams& params)
{
    const GlyphTile tile = params.list.tiles[get_block_index()];
    const int left = tile.x + static_cast<int>(get_thread_index() * 2 % GlyphTile::width);
    const int top = tile.y + static_cast<int>(get_thread_index() * 2 / GlyphTile::width * 2);
    NO_UNROLL
    for (int c = 0; c < params.list.component_count; c++) {
        NO_UNROLL
        for (int y = top; y < compute_min(top + 2, params.height); y += 1 << params.components[c].shift_y) {
            NO_UNROLL
            for (int x = left; x < compute_min(left + 2, params.width);
                 x += 1 << params.components[c].shift_x)
                draw_sample(params, tile, c, x, y);
        }
    }
}

} // namespace
} // namespace cudavf

KERNEL(glyphs, cudavf::GlyphParams, cudavf::tuning::block_threads, cudavf::tuning::resident_blocks)
{
    cudavf::draw_tile(params);
}

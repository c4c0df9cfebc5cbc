// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that draws colors through masks, such as the glyphs of subtitles.
#pragma once

#include "kernels/common/plane.h"
#include "kernels/common/tuning.h"

namespace cudavf {

struct Glyph {
    Rect rect;            // within the image
    uint32_t mask_offset; // of rect.height rows of rect.width bytes
    uint32_t opacity;     // from 0 to 255
    uint32_t color[4];    // code values, by component
};

// A block draws one tile, and each of its threads 2x2 pixels.
struct GlyphTile {
    static constexpr int width = 32, height = tuning::block_threads * 4 / width;

    int x, y;
    uint32_t first_index, end_index; // into the indices of the glyphs that touch it, from back to front
};

// In device memory.
struct GlyphList {
    const GlyphTile* tiles;
    const uint32_t* indices;
    const Glyph* glyphs;
    const uint8_t* masks;
    uint32_t tile_count;
    int component_count; // 4 if alpha is drawn too

    bool operator==(const GlyphList&) const = default;
};

struct GlyphParams {
    struct Component {
        Plane plane; // starts at the component's first sample
        int step;    // in bytes
        int shift_x, shift_y;
    };

    GlyphList list;
    Component components[4];
    int width, height;
    BitEncoding encoding;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Uploads masks with their colors, and lists for each tile of the image the masks that touch it.
#pragma once

#include "base/dynamic_array.h"
#include "base/pixel_format.h"
#include "cuda/resources.h"
#include "kernels/blend/glyph_params.h"

namespace cudavf {

struct GlyphMask {
    const uint8_t* data;
    int pitch;
    Rect rect; // within the image, and not empty
    ComponentValues color;
    uint8_t opacity;
};

class GlyphAtlas {
public:
    explicit GlyphAtlas(const Device& device) : device_(device), memory_(device) {}

    // From back to front. The list is valid for work that is enqueued before the next call.
    Result<GlyphList> upload_masks(std::span<const GlyphMask> masks, Size image_size, int component_count);

private:
    const Device& device_;
    DeviceBuffer memory_;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// The passes that draw over an image: a layer with alpha, one color, or glyphs.
#pragma once

#include "base/errors.h"
#include "compose/composition.h"

namespace cudavf {

struct PassContext;

// The format that a layer must have to be blended over `backdrop`. It is the layer's own where that will do.
ImageFormat get_blend_format(const ImageFormat& layer, const ImageFormat& backdrop);

// Writes all of dst. src is the layer.
struct BlendPass {
    static constexpr const char* name = "blend";

    ImageFormat backdrop_format;
    bool has_backdrop; // or else it is transparent
    Rect dst_rect;
    float opacity;
    bool layer_is_premultiplied;

    Status launch_kernels(const PassContext& context) const;
};

struct TintPass {
    static constexpr const char* name = "tint";

    Tint tint;
    Rect exclude_rect; // empty unless src is dst

    Status launch_kernels(const PassContext& context) const;
};

// Works in place.
struct GlyphPass {
    static constexpr const char* name = "glyphs";

    GlyphList glyphs;

    Status launch_kernels(const PassContext& context) const;
};

} // namespace cudavf

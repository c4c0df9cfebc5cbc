// SPDX-License-Identifier: LGPL-2.1-or-later
// Describes an output image as layers over a background.
#pragma once

#include "base/image_desc.h"
#include "color/tone_map_options.h"
#include "kernels/blend/glyph_params.h"
#include "kernels/common/border_mode.h"
#include "kernels/scale/coeff_params.h"

#include <optional>
#include <span>

namespace cudavf {

struct ScaleParams {
    ScaleFilter filter = ScaleFilter::bicubic;
    bool antialiases = true;

    bool operator==(const ScaleParams&) const = default;
};

// An input image, which is rotated, scaled to `dst_rect` and converted, in that order.
struct Layer {
    ImageDesc src;
    bool is_aligned; // ImageView::is_aligned() of the input
    Rect dst_rect;   // may exceed the output; starts on a chroma sample, unless the layers are opaque and
                     // several
    Orientation orientation{};
    ScaleParams scale_params{};
    ToneMapOptions tone_map{};

    // A layer that has this is blended by its alpha, and must have get_blend_format() and the size of
    // `dst_rect`. Any other replaces what is behind it.
    std::optional<float> opacity{};

    bool operator==(const Layer&) const = default;
};

// Fills the border around the first layer. With several opaque layers, it can only be a color.
struct Background {
    BorderMode mode = BorderMode::none;
    ComponentValues color{}; // in the output's format
    Rect blur_rect{};        // of the blurred copy; covers the output
    float sigma_x = 0, sigma_y = 0;

    bool operator==(const Background&) const = default;
};

// Blends the result with a color. A weight is that of the result, and 1 << 16 leaves it unchanged.
struct Tint {
    static constexpr uint32_t full_weight = 1 << 16;

    ComponentValues color; // in the output's format
    uint32_t weight, alpha_weight;
    bool only_background = false;

    bool operator==(const Tint&) const = default;
};

// What the layers are rendered into, and what is drawn over them.
struct RenderTarget {
    ImageDesc desc;
    Background background{};
    bool is_interlaced = false; // if so, rows of different fields are not mixed
    std::optional<Tint> tint{};
    GlyphList glyphs{};

    bool operator==(const RenderTarget&) const = default;
};

struct Composition {
    RenderTarget target;
    std::span<const Layer> layers; // from back to front; at least one
};

} // namespace cudavf

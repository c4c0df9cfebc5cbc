// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that blends a layer over a backdrop.
#pragma once

#include "kernels/common/strips.h"

namespace cudavf {

enum class BlendPlaneKind : int {
    full,       // a sample for each pixel
    subsampled, // one for two pixels of a row
    semiplanar, // U and V for two pixels of a row
    packed,     // four bytes a pixel, of which alpha is the last
    alpha,
};

// The layer has the backdrop's depth and subsampling, and starts on a chroma sample.
struct BlendParams {
    Strips strips;
    PlaneBlit planes[max_planes];   // from the backdrop to dst
    Rect covered_rects[max_planes]; // by the layer, in bytes and rows; they may exceed the planes
    BlendPlaneKind kinds[max_planes];
    float black[max_planes];

    // Its chroma may be planar over a semiplanar backdrop. A missing plane has no data.
    Plane layer[max_planes];
    int chroma_shift_y;
    BitEncoding encoding;

    float opacity;
    bool layer_has_alpha, layer_is_premultiplied;
    bool backdrop_is_premultiplied;
};

namespace tuning {

// As many as fit without spilling registers.
constexpr int get_resident_blend_blocks(bool backdrop_has_alpha)
{
    return backdrop_has_alpha ? 6 : 8;
}

} // namespace tuning
} // namespace cudavf

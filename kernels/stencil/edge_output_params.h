// SPDX-License-Identifier: LGPL-2.1-or-later
// Where and how the gradient and Canny kernels write their edges.
#pragma once

#include "kernels/common/strips.h"

namespace cudavf {

struct EdgeOutputParams {
    Strips strips;
    PlaneBlit planes[max_planes];  // a plane with no src is filled with its color
    uint32_t filtered[max_planes]; // the bits of each word that take the edges; the others are copied
    BitEncoding encoding;

    // In an overlay, a luma strip also writes the chroma that it covers.
    int blended_plane_count;
    int chroma_shift_x, chroma_shift_y;
    uint32_t opacity; // converts an 8-bit edge strength to a weight of 0 to 256, in units of 2^-16
    Plane alpha; // starts at the output's first alpha sample; has no data unless the frame is premultiplied
    uint32_t black[max_planes]; // the premultiplied color at an alpha of 0

    constexpr void set_strip_height(int rows)
    {
        PlaneBlit covered[max_planes] = {};
        for (int i = 0; i < max_planes; i++)
            if (i == 0 || i >= blended_plane_count)
                covered[i] = planes[i];
        strips = Strips::from_planes(covered, rows);
    }
};

} // namespace cudavf

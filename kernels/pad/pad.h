// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies an image onto dst and fills the rest in one color.
#pragma once

#include "kernels/common/rows.h"
#include "pad_params.h"

namespace cudavf {

DEVICE void pad_vector(const PlaneBlit& plane, uint32_t valid_mask, int x, int y)
{
    const Plane& src = plane.src;
    const int width = is_in_range(y - plane.top, src.height) ? src.width : 0;
    const Vector v = read_vector(get_row_address(src, y - plane.top), x - plane.left, width, plane.color);
    write_vector(plane.dst, x, y, mask_vector(v, valid_mask));
}

DEVICE void pad_image(const PadParams& params)
{
    const Strip strip = locate_strip(params.strips, get_block_index());
    const PlaneBlit& plane = params.planes[strip.plane];
    if (strip.y < plane.dst.height)
        pad_vector(plane, params.valid_mask, strip.x, strip.y);
}

} // namespace cudavf

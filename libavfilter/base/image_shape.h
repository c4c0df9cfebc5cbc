// SPDX-License-Identifier: LGPL-2.1-or-later
// The geometry of an image or of one field, for planning before there is any memory.
#pragma once

#include "image_desc.h"

namespace cudavf {

struct ImageShape {
    PixelFormatInfo pixel_format;
    Size size;
    ChromaLocation chroma_location;
    int chroma_height = AV_CEIL_RSHIFT(size.height, pixel_format.planes[1].shift_y); // a field's may differ

    ImageShape get_field(int parity) const
    {
        return {pixel_format,
                {size.width, get_field_height(size.height, parity)},
                chroma_location.in_field(parity),
                get_field_height(chroma_height, parity)};
    }

    // In pixels of the plane.
    Size get_plane_size(int plane) const
    {
        const Rect rect = pixel_format.planes[plane].get_plane_rect(make_rect(size));
        return {rect.width, plane == 1 || plane == 2 ? chroma_height : rect.height};
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Scaling and conversion in double precision, straight from their definitions.
#pragma once

#include "reference.h"

namespace support {

// A picture scaled to an area of the canvas. Where a field has no rows of its own, the outermost repeats.
struct Scaled {
    Area area;
    std::string algorithm = "bicubic";
    bool antialias = true;
    bool by_fields = false;

    // Only within the area. Chroma is sited as the source's tag says.
    ReferenceImage expected(const Image& source) const { return expected(source, source); }

    // With the subsampling and chroma location of `like`.
    ReferenceImage expected(const Image& source, const Image& like) const;
};

// The source at 16 bits, scaled to `size`. YUV gets the subsampling and chroma location of `like`.
Image scale_for_conversion(const Image& source, Size size, const Image& like);

// The samples of `like`, in its format and with its tags, that show the same colors as the source. Chroma is
// interpolated linearly, and averaged over the width of two pixels where it loses columns. Between two
// matrices, R, G and B are clipped.
ReferenceImage convert_image(const Image& source, const Image& like);

} // namespace support

// SPDX-License-Identifier: LGPL-2.1-or-later
// Canny's edges and P.910's measures, written as plainly as can be.
#pragma once

#include "reference.h"

namespace support {

struct Canny {
    double low = 100, high = 200;
    std::string norm = "l1", output = "edges";
    bool invert = false;

    std::string filter() const;

    // For each pixel, row by row.
    std::vector<bool> edges(const Image& source) const;

    // An overlay is in opaque red.
    ReferenceImage expected(const Image& source) const;
};

// A line one pixel wide that winds through the whole picture. Its gradients are 80 at most, on the 8-bit
// scale, except near its innermost end.
Image make_spiral(AVPixelFormat format, Size size);

// As the siti filter defines them.
double compute_spatial_information(const Image& image);
double compute_temporal_information(const Image& image, const Image& previous);

} // namespace support

// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that blends an image with one color.
#pragma once

#include "kernels/common/strips.h"

namespace cudavf {

// A code value becomes (value * weight + bias) >> fraction_bits.
struct TintTerms {
    static constexpr int fraction_bits = 16;
    uint32_t weight, bias;
};

struct TintParams {
    Strips strips;
    PlaneBlit planes[max_planes];
    TintTerms terms[max_planes][4]; // by the index of a sample in its row, modulo 4
    Rect exclude_rects[max_planes]; // in bytes and rows; only for a dst that is also src
    BitEncoding encoding;
};

} // namespace cudavf

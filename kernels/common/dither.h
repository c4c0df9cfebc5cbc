// SPDX-License-Identifier: LGPL-2.1-or-later
// Ordered dither, which keeps a smooth slope from banding when samples lose bits.
#pragma once

#include "plane.h"

namespace cudavf {

// Bayer's matrix: each number from 0 to 63 once in every 8x8 pixels. Its bits are those of x ^ y and of y by
// turns, the lowest first.
HOST_AND_DEVICE constexpr uint32_t get_dither_rank(uint32_t x, uint32_t y)
{
    const auto spread = [](uint32_t bits) { return (bits & 1) << 4 | (bits & 2) << 1 | (bits & 4) >> 2; };
    return spread(x) << 1 ^ spread(y) << 1 ^ spread(y);
}

// What to add to a level before it is rounded down.
HOST_AND_DEVICE constexpr float get_dither_offset(uint32_t x, uint32_t y)
{
    return (static_cast<float>(get_dither_rank(x, y)) + 0.5F) / 64;
}

} // namespace cudavf

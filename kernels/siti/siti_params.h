// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that measures spatial and temporal information.
#pragma once

#include "kernels/common/strips.h"

namespace cudavf {

// In fixed point, so that the order in which blocks add to them cannot change a result.
struct Moments {
    uint64_t sum; // in two's complement
    uint64_t sum_of_squares;
};

struct SitiSums {
    Moments gradients, changes;
};

// Luma, and what each of its sample values stands for, from 0 to 1.
struct MappedLuma {
    Plane plane;
    const float* values;
};

struct SitiParams {
    Strips strips;
    MappedLuma current;
    MappedLuma previous; // aligned; the first frame has no data here
    Plane copy;          // of the current luma, for the next frame
    BitEncoding encoding;
    double fixed_one; // what 1 is in the sums
    SitiSums* sums;
};

namespace tuning {

constexpr int get_siti_rows(long long plane_bytes)
{
    return plane_bytes < 6'000'000 ? 4 : 8;
}

constexpr int resident_siti_blocks = 4;

} // namespace tuning
} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that unpacks the formats which no other kernel reads.
#pragma once

#include "kernels/common/strips.h"

namespace cudavf {

enum class PackedLayout : int { three_bytes, three_shorts, planar_float };

struct UnpackParams {
    Strips strips;                // of dst
    PlaneBlit planes[max_planes]; // each plane of dst, and the plane of src that has its samples
    PackedLayout layout;
};

} // namespace cudavf

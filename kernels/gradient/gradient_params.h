// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the gradient kernels.
#pragma once

#include "kernels/common/border_mode.h"
#include "kernels/preemption/preemption_params.h"
#include "kernels/stencil/edge_output_params.h"
#include "tuning.h"
#include "variants.h"

namespace cudavf {

enum class Norm : int { l2, l1, mean, sum, x, y };

struct EdgeSums {
    uint64_t sum;
    uint64_t excess; // over GradientParams::nominal_range
    uint64_t above_threshold;
    uint32_t maximum;
};

struct GradientParams {
    // Each src is at 0,0, or one pixel up and left with BorderMode::none. A plane with no dst data is only
    // measured.
    EdgeOutputParams output;
    float scale;
    float delta;

    Norm norm;
    BorderMode border;
    int threshold; // negative when off
    bool invert;
    bool rgb_as_luma;
    uint32_t luma_weights[4]; // for each byte of an RGB pixel, in units of 2^-16

    EdgeSums* sums;
    uint32_t nominal_range; // from black to white, in code values
    Rect stats_region;      // in pixels of the output; empty when off

    PreemptionParams preemption;
};

} // namespace cudavf

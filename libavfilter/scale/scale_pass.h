// SPDX-License-Identifier: LGPL-2.1-or-later
// Scales an image into a rectangle of another, over a color or a blurred copy. It also changes the bit depth
// and the chroma subsampling, and writes at any alignment.
#pragma once

#include "base/errors.h"
#include "scale_plan.h"

namespace cudavf {

struct PassContext;

struct ScalePass {
    static constexpr const char* name = "scale";

    ScalePlan plan;
    size_t scratch_offset; // of plan.scratch_bytes

    // If so, the next pass is a scale pass that does not depend on this one, and may share its last launch.
    bool is_batched = false;

    // Fills the filter banks in scratch memory, once for all frames.
    Status compute_coeffs(const PassContext& context) const;
    Status launch_kernels(const PassContext& context) const;
};

} // namespace cudavf

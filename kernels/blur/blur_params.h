// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that blurs along one axis, and transposes.
#pragma once

#include "kernels/common/plane.h"
#include "kernels/common/tuning.h"

namespace cudavf {

// The vertical pass converts samples to floats. The horizontal pass reads those, which are transposed, and
// converts them back.
enum class BlurPass : int { vertical, horizontal };

// Each column of `src` is a line, and becomes a row of `dst`.
struct BlurParams {
    Plane src;
    Plane dst;
    BitEncoding encoding;
    float gain;  // of the recursion y += gain * (x - y), which runs forward and then backward
    int support; // in rows of `src`, and a whole number of batches: samples that are farther away have no
                 // effect
};

namespace tuning {

constexpr int blur_chunk_samples = 32; // of one line, for each thread
constexpr int blur_batch_samples = 8;  // loads that are in flight at once
constexpr int resident_blur_blocks = 4;

} // namespace tuning
} // namespace cudavf

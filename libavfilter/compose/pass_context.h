// SPDX-License-Identifier: LGPL-2.1-or-later
// What a pass is launched with.
#pragma once

#include "base/image_view.h"
#include "cuda/kernel_cache.h"
#include "kernels/color/lut_params.h"

namespace cudavf {

struct ResampleParams;

struct PassContext {
    KernelCache& kernels;
    ImageView src, dst;
    uint8_t* scratch; // the base of the plan's scratch offsets
    std::span<const LutParams> luts{};
    ImageView backdrop{};            // of a blend
    ResampleParams* batch = nullptr; // the jobs of scale passes that have not been launched yet
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies an image into another of the same pixel format, and fills the border around it.
#pragma once

#include "base/errors.h"
#include "base/pixel_format.h"
#include "kernels/common/border_mode.h"

namespace cudavf {

struct PassContext;

struct PadPass {
    static constexpr const char* name = "pad";

    int x = 0, y = 0; // of src in dst; multiples of the chroma alignment
    BorderMode border_mode = BorderMode::color;
    ComponentValues color{};

    Status launch_kernels(const PassContext& context) const;
};

// Flips an image horizontally into another of the same size.
struct FlipPass {
    static constexpr const char* name = "hflip";

    static Status launch_kernels(const PassContext& context);
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Transposes an image. With vertically flipped views, that gives every 90-degree rotation.
#pragma once

#include "base/errors.h"

namespace cudavf {

struct PassContext;

struct TransposePass {
    static constexpr const char* name = "transpose";

    static Status launch_kernels(const PassContext& context);
};

} // namespace cudavf

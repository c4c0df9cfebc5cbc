// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies an image into its get_unpacked_format(), which the other passes can read.
#pragma once

#include "base/errors.h"

namespace cudavf {

struct PassContext;

struct UnpackPass {
    static constexpr const char* name = "unpack";

    static Status launch_kernels(const PassContext& context);
};

} // namespace cudavf

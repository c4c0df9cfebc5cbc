// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernels that copy an image onto dst.
#pragma once

#include "kernels/common/border_mode.h"
#include "kernels/common/strips.h"

namespace cudavf {

struct PadParams {
    Strips strips;
    PlaneBlit planes[max_planes];
    uint32_t valid_mask;
    BorderMode border_mode; // for `extend`; `pad` fills each plane's color
};

} // namespace cudavf

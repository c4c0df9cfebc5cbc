// SPDX-License-Identifier: LGPL-2.1-or-later
// The matrix that players assume for untagged video. The ffmpeg CLI uses this too.
#pragma once

#include "geometry.h"

extern "C" {
#include "libavutil/pixfmt.h"
}

namespace cudavf {

constexpr AVColorSpace get_default_matrix(Size size)
{
    return size.width >= 1280 || size.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
}

} // namespace cudavf

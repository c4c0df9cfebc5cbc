// SPDX-License-Identifier: LGPL-2.1-or-later
// The first and the last of Canny's steps, for each storage. hysteresis.cu has the one between them.
#pragma once

#include "draw_edges.h"
#include "non_max_suppression.h"

namespace cudavf {

template <CannyStep step, Storage storage>
DEVICE void run_canny_step(const CannyParams& params)
{
    constexpr bool overlays = step == CannyStep::overlay;
    if constexpr (step == CannyStep::l1 || step == CannyStep::l2)
        NonMaxSuppression<storage, step == CannyStep::l2>(params).filter_strip();
    else if constexpr (storage == Storage::rgb)
        draw_edges<RgbLumaLoader, overlays>(params);
    else
        draw_edges<ComponentLoader<storage == Storage::yuv16 ? 2 : 1, 1>, overlays>(params);
}

} // namespace cudavf

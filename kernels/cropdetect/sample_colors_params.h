// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that samples the color of a few areas.
#pragma once

#include "kernels/common/tuning.h"
#include "line_stats_params.h"

namespace cudavf {

// Three components on each of four sides. Each is one block, whose threads read one sample each.
constexpr int color_area_count = 4 * 3;
constexpr int color_sample_count = tuning::block_threads;

struct ColorArea {
    const uint8_t* data; // the component's first sample; null if there is nothing to sample
    int pitch, step;
    int width, height; // in samples
};

struct SampleColorsParams {
    ColorArea areas[color_area_count];
    BitEncoding encoding;
    LineSums* sums; // for each area
};

} // namespace cudavf

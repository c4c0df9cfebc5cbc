// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that computes the scale kernel's filter banks.
#pragma once

#include "resample_params.h"

namespace cudavf {

enum class ScaleFilter : int {
    nearest,
    bilinear,
    bicubic, // swscale's
    lanczos, // of three lobes
    box,     // the cheapest, for shrinking what will be blurred
    spline,  // the cubic B-spline: no ringing and no creases, for enlarging what is already blurred
};

// A float cannot place a sample precisely enough along a row, and doubles are slow on most GPUs.
using Fixed = int64_t;
constexpr int fixed_bits = 32;
constexpr Fixed fixed_one = Fixed{1} << fixed_bits;

// One filter bank. AxisMapping, in libavfilter/scale/axis_mapping.h, defines the terms.
struct CoeffJob {
    FilterBank bank;
    int first_input, last_input; // indices are clamped to these
    int sample_count;
    ScaleFilter filter;
    Fixed origin, step; // of the samples, in inputs
    Fixed radius;       // of the filter, in inputs
    Fixed decimation;   // from one output to the next, in samples
    Fixed blur_radius;  // in samples
    float filter_scale; // by which the filter is widened
    float sigma;        // in samples; 0 for no blur
    float gain;         // the sum of an output's weights
};

constexpr int max_coeff_jobs = 2 * max_resample_jobs;

struct CoeffParams {
    BlockMap<max_coeff_jobs> blocks;
    CoeffJob jobs[max_coeff_jobs];
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Sizes, labels and checks that the groups of the benchmark share.
#pragma once

#include "workload.h"

namespace bench {

constexpr Size hd{1920, 1080}, uhd{3840, 2160}, uhd8{7680, 4320};
constexpr AVPixelFormat nv12 = AV_PIX_FMT_NV12;

inline std::string name(Size size)
{
    return std::to_string(size.width) + "x" + std::to_string(size.height);
}

inline std::string format_as_options(Size size)
{
    return std::to_string(size.width) + ":" + std::to_string(size.height);
}

inline std::string format_sizes(Size from, Size to)
{
    return name(from) + " in " + name(to);
}

// The first plane, for images that no formula gives exactly. Returns an error message, or nothing.
inline std::string check_psnr(const Image& actual, const Image& expected, double min_decibels)
{
    const double decibels = compute_psnr(actual, expected, 0);
    return decibels > min_decibels ? "" : "only " + std::to_string(decibels) + " dB";
}

inline Check make_psnr_check(const Workload& workload, const std::string& cpu_chain, double min_decibels)
{
    return [expected = apply_filters(cpu_chain, workload.source().frame()),
            min_decibels](const Image& image) { return check_psnr(image, expected, min_decibels); };
}

} // namespace bench

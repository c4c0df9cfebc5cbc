// SPDX-License-Identifier: LGPL-2.1-or-later
#include "luma_scale.h"

#include <algorithm>
#include <cmath>

namespace cudavf {
namespace {

// The displays that P.910 assumes. These return cd/m^2.
double apply_sdr_eotf(double signal)
{
    return std::lerp(0.1, 300, std::pow(signal, 2.4));
}

// With the constants of BT.2100. That adds `b`, but the reference software, siti-tools, subtracts it, and
// the metrics must be comparable with its results.
double apply_hlg_eotf(double signal)
{
    constexpr double a = 0.17883277, b = 0.28466892, c = 0.55991073, system_gamma = 1.2;
    const double scene = signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - c) / a) - b) / 12;
    return std::lerp(0.01, 1000, std::pow(scene, system_gamma));
}

// With the constants of SMPTE ST 2084.
double apply_pq_inverse_eotf(double luminance)
{
    const double power = std::pow(luminance / 10000, 2610.0 / 16384);
    return std::pow((107 + 2413 * power) / (128 + 2392 * power), 2523.0 / 32);
}

} // namespace

double LumaScale::map_sample(int sample) const
{
    const int64_t max_value = (1 << depth) - 1;
    const int64_t level = std::clamp(sample - range.offset, 0, range.scale);
    if (edition == Edition::of_2008) {
        const int64_t in_full_range = level * max_value / range.scale; // siti rounds down
        return static_cast<double>(in_full_range) / get_unit();
    }
    const double signal = static_cast<double>(level) / range.scale;
    if (transfer == AVCOL_TRC_SMPTE2084)
        return signal;
    return apply_pq_inverse_eotf(transfer == AVCOL_TRC_ARIB_STD_B67 ? apply_hlg_eotf(signal)
                                                                    : apply_sdr_eotf(signal));
}

} // namespace cudavf

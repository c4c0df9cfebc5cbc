// SPDX-License-Identifier: LGPL-2.1-or-later
// Transfer functions between signals from 0 to 1 and light, for the host and for kernels.
#pragma once

#include "kernels/common/plane.h"

#ifdef __CUDA_ARCH__
#include "kernels/common/intrinsics.h"
#else
#include <cmath>
#endif

namespace cudavf {

// Luminances, in cd/m^2.
constexpr float sdr_white = 203; // ITU-R BT.2408
constexpr float hlg_peak = 1000;
constexpr float pq_peak = 10000;

#ifdef __CUDA_ARCH__
#define CHOOSE_MATH(device, host) device
#else
#define CHOOSE_MATH(device, host) host
#endif

HOST_AND_DEVICE inline float compute_exp2(float x)
{
    return CHOOSE_MATH(approximate_exp2, std::exp2)(x);
}

HOST_AND_DEVICE inline float compute_log2(float x)
{
    return CHOOSE_MATH(approximate_log2, std::log2)(x);
}

// 0 for a base that is not positive.
HOST_AND_DEVICE inline float compute_power(float base, float exponent)
{
    return base > 0 ? compute_exp2(compute_log2(base) * exponent) : 0;
}

// SMPTE ST 2084.
namespace pq {

constexpr float m1 = 2610.0F / 16384, m2 = 2523.0F / 32;
constexpr float c1 = 3424.0F / 4096, c2 = 2413.0F / 128, c3 = 2392.0F / 128;

HOST_AND_DEVICE inline float encode_luminance(float luminance)
{
    const float power = compute_power(luminance * (1 / pq_peak), m1);
    return compute_power((c1 + c2 * power) / (1 + c3 * power), m2);
}

HOST_AND_DEVICE inline float decode_signal(float signal)
{
    const float power = compute_power(signal < 1 ? signal : 1, 1 / m2);
    return pq_peak * compute_power((power - c1) / (c2 - c3 * power), 1 / m1);
}

} // namespace pq

// The OETF of ITU-R BT.2100, between scene light from 0 to 1 and the signal.
namespace hlg {

constexpr float a = 0.17883277F, b = 0.28466892F, c = 0.55991073F;
constexpr float gamma = 1.2F;         // of the OOTF, on a display of hlg_peak
constexpr float log2_e = 1.44269504F; // NOLINT(modernize-use-std-numbers): kernels have no standard library

HOST_AND_DEVICE inline float encode_scene(float light)
{
    return light <= 1.0F / 12 ? compute_power(3 * light, 0.5F)
                              : a / log2_e * compute_log2(12 * light - b) + c;
}

// From display light to scene light, for a display luminance from 0 to 1.
HOST_AND_DEVICE inline float get_inverse_ootf_gain(float luminance)
{
    return compute_power(luminance, (1 - gamma) / gamma);
}

HOST_AND_DEVICE inline float decode_signal(float signal)
{
    return signal <= 0.5F ? signal * signal * (1.0F / 3)
                          : (compute_exp2((signal - c) * (log2_e / a)) + b) * (1.0F / 12);
}

} // namespace hlg
} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Compresses luminance and gamut to those of the destination.
#pragma once

#include "color.h"
#include "lut_params.h"

namespace cudavf {

// Rises from 0 to 1 as `t` does, with `slope` at the start. It is monotonic for every positive slope.
DEVICE float evaluate_rational_segment(float t, float slope)
{
    return t * slope / (1 + (slope - 1) * t);
}

// Two segments meet at the pivot with the same slope, and end at black and at white.
DEVICE float evaluate_spline(float signal, const ToneMapParams& params)
{
    const bool is_above = signal > params.pivot_in;
    const float width = (is_above ? params.peak_signal : 0) - params.pivot_in;
    const float height = (is_above ? params.white_signal : params.black_signal) - params.pivot_out;
    return params.pivot_out +
           height * evaluate_rational_segment(saturate_float((signal - params.pivot_in) / width),
                                              params.pivot_slope * width / height);
}

// The EETF of ITU-R BT.2390, whose offset of the knee is a parameter.
DEVICE float evaluate_bt2390(float signal, const ToneMapParams& params)
{
    const float white = params.white_signal / params.peak_signal;
    const float knee = compute_max((1 + params.parameter) * white - params.parameter, 0.0F);
    float e = saturate_float(signal / params.peak_signal);
    if (e > knee) {
        const float t = (e - knee) / (1 - knee);
        e = knee + (1 - knee) * t * (1 - t) * (1 - t) + (white - knee) * t * t * (3 - 2 * t);
    }
    const float distance = (1 - e) * (1 - e);
    return compute_min(e * params.peak_signal + params.black_signal * distance * distance,
                       params.white_signal);
}

DEVICE float evaluate_hable(float x)
{
    constexpr float a = 0.15F, b = 0.50F, c = 0.10F, d = 0.20F, e = 0.02F, f = 0.30F;
    return (x * (a * x + c * b) + d * e) / (x * (a * x + b) + d * f) - e / f;
}

// The curves of the tonemap filter, in which white is 1.
DEVICE float evaluate_classic_curve(float x, const ToneMapParams& params)
{
    const float peak = params.peak / params.white, parameter = params.parameter;
    switch (params.curve) {
    case ToneCurve::linear:
        return x * parameter / peak;
    case ToneCurve::gamma: {
        constexpr float linear_limit = 0.05F;
        return compute_power(compute_max(x, linear_limit) / peak, 1 / parameter) *
               compute_min(x / linear_limit, 1.0F);
    }
    case ToneCurve::reinhard: {
        const float offset = (1 - parameter) / parameter;
        return x / (x + offset) * (peak + offset) / peak;
    }
    case ToneCurve::hable:
        return evaluate_hable(x) / evaluate_hable(peak);
    case ToneCurve::mobius:
        return x <= parameter
                   ? x
                   : parameter + (1 - parameter) * evaluate_rational_segment(
                                                       saturate_float((x - parameter) / (peak - parameter)),
                                                       (peak - parameter) / (1 - parameter));
    default:
        return x * parameter;
    }
}

DEVICE bool works_on_signal(ToneCurve curve)
{
    return curve == ToneCurve::spline || curve == ToneCurve::bt2390;
}

DEVICE float map_signal(float signal, const ToneMapParams& params)
{
    if (works_on_signal(params.curve))
        return params.curve == ToneCurve::spline ? evaluate_spline(signal, params)
                                                 : evaluate_bt2390(signal, params);
    return pq::encode_luminance(params.white * saturate_float(evaluate_classic_curve(
                                                   pq::decode_signal(signal) / params.white, params)));
}

// A loop, because one copy of the curves compiles faster in the driver.
DEVICE Color map_luminances(Color luminances, int count, const ToneMapParams& params)
{
    NO_UNROLL
    for (int i = 0; i < count; i++)
        luminances = {{pq::decode_signal(map_signal(pq::encode_luminance(luminances[2]), params)),
                       luminances[0], luminances[1]}};
    return luminances;
}

// Maps the intensity of IPT, on the PQ-encoded cone responses of ITU-R BT.2100, and keeps the hue angle. As
// in ITU-R BT.2390, chroma shrinks by the ratio of the two intensities.
DEVICE Color map_intensity(const Color& rgb, const LutParams& params)
{
    const Color lms = rgb.apply_matrix(params.to_lms).map_components([](float value) {
        return pq::encode_luminance(value);
    });
    const float weights[] = {0.4F, 0.4F, 0.2F};
    const float before = lms.sum_weighted(weights), after = map_signal(before, params.tone_map);
    const float gain = compute_min(before, after) / compute_max(before, after);
    return lms.map_components([&](float value) { return pq::decode_signal(after + (value - before) * gain); })
        .apply_matrix(params.from_lms);
}

// Linear BT.2020, in cd/m^2.
DEVICE Color map_tone(Color rgb, const LutParams& lut_params)
{
    const ToneMapParams& params = lut_params.tone_map;
    const float luminance = compute_bt2020_luminance(rgb);
    if (params.desaturation > 0 && luminance > params.desaturation * params.white)
        rgb = rgb.scale_chroma(luminance, params.desaturation * params.white / luminance);
    if (params.curve == ToneCurve::none)
        return rgb;
    if (params.mode == ToneMode::intensity)
        return map_intensity(rgb, lut_params);
    const bool maps_each = params.mode == ToneMode::rgb;
    const float before = params.mode == ToneMode::max ? rgb.get_max() : luminance;
    const Color after =
        map_luminances({{rgb[0], rgb[1], maps_each ? rgb[2] : before}}, maps_each ? 3 : 1, params);
    return maps_each ? after : before > 0 ? rgb * (after[0] / before) : Color{};
}

// The gain that brings chroma, which needs `extent` on one side of gray, smoothly within `limit`.
DEVICE float compute_chroma_gain(float extent, float limit)
{
    constexpr float knee = 0.9F;
    if (limit <= 0)
        return 0;
    const float excess = (extent / limit - knee) / (1 - knee);
    return excess <= 0
               ? 1
               : (knee + (1 - knee) * excess * approximate_rsqrt(1 + excess * excess)) * limit / extent;
}

// Moves a color toward the gray of its luminance, which keeps its dominant wavelength, until it lies between
// `black` and 1. A color that is too bright gives up some luminance first, so that it keeps more saturation.
DEVICE Color compress_gamut(Color rgb, const float* luminance_weights, float black)
{
    constexpr float darkening = 0.4F;
    float gray = rgb.sum_weighted(luminance_weights);
    rgb = rgb.scale_chroma(gray, compute_chroma_gain(gray - rgb.get_min(), gray - black));
    const float gain = compute_power(compute_max(rgb.get_max(), 1.0F), -darkening);
    rgb = rgb * gain;
    gray *= gain;
    return rgb.scale_chroma(gray, compute_chroma_gain(rgb.get_max() - gray, 1 - gray));
}

} // namespace cudavf

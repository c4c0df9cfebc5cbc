// SPDX-License-Identifier: LGPL-2.1-or-later
// From nonlinear RGB to display light and back. Both are 1 at the top of the signal's range.
#pragma once

#include "color.h"
#include "lut_params.h"

namespace cudavf {

// The OOTF works on luminance, so that it keeps hue and saturation.
namespace hlg {

// The black level lifts the signal, and is then subtracted from the light, so that black stays black.
DEVICE Color decode_color(const Color& signal, float black)
{
    const float lift = approximate_sqrt(3 * compute_power(black, 1 / gamma));
    const Color scene = signal.map_components(
        [&](float value) { return decode_signal(compute_max(lift + (1 - lift) * value, 0.0F)); });
    const float gain = compute_power(compute_bt2020_luminance(scene), gamma - 1);
    return scene.map_components([&](float value) { return (value * gain - black) * (1 + black); });
}

DEVICE Color encode_color(const Color& light)
{
    const Color scene = light * get_inverse_ootf_gain(compute_bt2020_luminance(light));
    return scene.map_components([](float value) { return encode_scene(value); });
}

} // namespace hlg

DEVICE Color decode_color(const Color& signal, const Transfer& transfer)
{
    if (transfer.kind == TransferKind::hlg)
        return hlg::decode_color(signal, transfer.black);
    return signal.map_components([&](float value) {
        if (transfer.kind == TransferKind::pq)
            return pq::decode_signal(value) * (1 / pq_peak);
        if (transfer.kind == TransferKind::srgb)
            return value <= 0.04045F ? value * (1 / 12.92F)
                                     : compute_power((value + 0.055F) * (1 / 1.055F), 2.4F);
        // Nodes just outside the RGB cube continue the curve, so that colors on its faces interpolate well.
        return compute_power(compute_abs(value), transfer.gamma) * (value < 0 ? -1.0F : 1.0F);
    });
}

DEVICE Color encode_color(Color light, const Transfer& transfer)
{
    light = light.map_components([](float value) { return saturate_float(value); });
    if (transfer.kind == TransferKind::hlg)
        return hlg::encode_color(light);
    const float lift = compute_power(transfer.black, 1 / transfer.gamma); // as in ITU-R BT.1886
    return light.map_components([&](float value) {
        if (transfer.kind == TransferKind::pq)
            return pq::encode_luminance(value * pq_peak);
        if (transfer.kind == TransferKind::srgb)
            return value <= 0.0031308F ? value * 12.92F : 1.055F * compute_power(value, 1 / 2.4F) - 0.055F;
        return (compute_power(value, 1 / transfer.gamma) - lift) / (1 - lift);
    });
}

} // namespace cudavf

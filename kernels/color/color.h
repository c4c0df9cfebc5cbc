// SPDX-License-Identifier: LGPL-2.1-or-later
// Three components of a color, and arithmetic on them.
#pragma once

#include "kernels/common/bytes.h"

namespace cudavf {

struct Color {
    float components[3];

    DEVICE float operator[](int i) const { return components[i]; }

    template <class Function>
    DEVICE Color map_components(Function function) const
    {
        return {{function(components[0]), function(components[1]), function(components[2])}};
    }

    DEVICE Color operator*(float gain) const
    {
        return map_components([&](float value) { return value * gain; });
    }

    // Scales each component's distance from `gray`.
    DEVICE Color scale_chroma(float gray, float gain) const
    {
        return map_components([&](float value) { return gray + (value - gray) * gain; });
    }

    DEVICE float get_min() const
    {
        return compute_min(compute_min(components[0], components[1]), components[2]);
    }
    DEVICE float get_max() const
    {
        return compute_max(compute_max(components[0], components[1]), components[2]);
    }

    DEVICE float sum_weighted(const float* weights) const
    {
        return components[0] * weights[0] + components[1] * weights[1] + components[2] * weights[2];
    }

    DEVICE Color apply_matrix(const float (&rows)[3][4]) const
    {
        return {{sum_weighted(rows[0]) + rows[0][3], sum_weighted(rows[1]) + rows[1][3],
                 sum_weighted(rows[2]) + rows[2][3]}};
    }
};

DEVICE float compute_bt2020_luminance(const Color& rgb)
{
    const float weights[] = {0.2627F, 0.6780F, 0.0593F};
    return rgb.sum_weighted(weights);
}

} // namespace cudavf

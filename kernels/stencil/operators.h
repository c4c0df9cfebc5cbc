// SPDX-License-Identifier: LGPL-2.1-or-later
// The gradient operators. Each reads a 3x3 window through p(x, y), both from -1 to 1.
// Weights sum to zero, so a bias that all samples share drops out, and every step is exact in a float.
#pragma once

#include "kernels/common/intrinsics.h"

namespace cudavf::operators {

struct Gradient {
    float x, y;
};

// A difference along one axis, smoothed along the other.
template <int side, int center, int divisor = 1>
struct Separable {
    static constexpr bool has_integer_weights = divisor == 1;
    static constexpr bool has_components = true;

    static DEVICE float smooth_samples(float before, float at, float after)
    {
        constexpr float side_weight = float{side} / divisor;
        constexpr float center_weight = float{center} / divisor;
        return side_weight * (before + after) + center_weight * at;
    }

    // Columns first: neighboring windows then share the inner sums, and the compiler computes them once.
    template <class Window>
    static DEVICE Gradient apply_mask(const Window& p)
    {
        return {smooth_samples(p(1, -1), p(1, 0), p(1, 1)) - smooth_samples(p(-1, -1), p(-1, 0), p(-1, 1)),
                smooth_samples(p(-1, 1) - p(-1, -1), p(0, 1) - p(0, -1), p(1, 1) - p(1, -1))};
    }
};

using sobel = Separable<1, 2>;
using prewitt = Separable<1, 1>;
using scharr = Separable<47, 162, 256>;

// FFmpeg's roberts is two horizontal differences, not the textbook cross.
struct roberts {
    static constexpr bool has_integer_weights = true;
    static constexpr bool has_components = true;

    template <class Window>
    static DEVICE Gradient apply_mask(const Window& p)
    {
        return {p(-1, -1) - p(0, -1), p(0, 0) - p(-1, 0)};
    }
};

// The strongest of eight masks that weigh three neighbors by 5 and the others by -3. FFmpeg takes the
// three in reading order, not around the compass.
struct kirsch {
    static constexpr bool has_integer_weights = true;
    static constexpr bool has_components = false; // x is the magnitude

    template <class Window>
    static DEVICE Gradient apply_mask(const Window& p)
    {
        const float ring[8] = {p(-1, -1), p(0, -1), p(1, -1), p(-1, 0), p(1, 0), p(-1, 1), p(0, 1), p(1, 1)};
        float total = 0;
        float best = 0;
        UNROLL
        for (int i = 0; i < 8; i += 2) {
            const float pair = ring[i] + ring[i + 1];
            const float triple = pair + compute_max(ring[(i + 7) % 8], ring[(i + 2) % 8]);
            total = i ? total + pair : pair;
            best = i ? compute_max(best, triple) : triple;
        }
        return {8 * best - 3 * total, 0};
    }
};

} // namespace cudavf::operators

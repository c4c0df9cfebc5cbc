// SPDX-License-Identifier: LGPL-2.1-or-later
// Restores Dolby Vision's signal from its base layer.
#pragma once

#include "color.h"
#include "lut_params.h"

namespace cudavf {

DEVICE float reshape_component(float value, const Color& base, const ReshapingCurve& curve)
{
    int index = 0;
    NO_UNROLL
    while (index + 1 < curve.piece_count && value >= curve.pivots[index + 1])
        index++;
    const ReshapingCurve::Piece& piece = curve.pieces[index];
    float result = piece.polynomial[0] + value * (piece.polynomial[1] + value * piece.polynomial[2]);

    const float terms[] = {base[0],
                           base[1],
                           base[2],
                           base[0] * base[1],
                           base[0] * base[2],
                           base[1] * base[2],
                           base[0] * base[1] * base[2]};
    float powers[] = {1, 1, 1, 1, 1, 1, 1};
    NO_UNROLL
    for (int order = 0; order < piece.mmr_order; order++) {
        UNROLL
        for (int i = 0; i < ReshapingCurve::mmr_term_count; i++) {
            powers[i] *= terms[i];
            result += piece.mmr[order][i] * powers[i];
        }
    }
    return compute_min(compute_max(result, curve.pivots[0]), curve.pivots[curve.piece_count]);
}

DEVICE Color reshape_color(const Color& base, const ReshapingCurve (&curves)[3])
{
    return {{reshape_component(base[0], base, curves[0]), reshape_component(base[1], base, curves[1]),
             reshape_component(base[2], base, curves[2])}};
}

} // namespace cudavf

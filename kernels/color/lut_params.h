// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that tabulates a change of transfer function and primaries.
#pragma once

#include "kernels/common/tuning.h"
#include "transfer.h"

namespace cudavf {

// The table has a node at each corner of cell_count^3 cells, along luma, B - G and R - G. So gray needs no
// interpolation across hues, and nor does a change in which component is the largest. It is an array
// [red][blue][luma cell][component] of pairs of 16-bit code values: those at the two ends of the cell.
namespace lut {

constexpr int cell_count = 64;
constexpr int node_count = cell_count + 1;
constexpr int pair_bytes = 4;
constexpr int cell_bytes = 4 * pair_bytes; // one load, with the first pair unused
constexpr int blue_stride = cell_count * cell_bytes;
constexpr int red_stride = node_count * blue_stride;
constexpr int total_bytes = node_count * red_stride;

HOST_AND_DEVICE constexpr int get_pair_offset(int component)
{
    return (1 + component) * pair_bytes;
}

// PQ uses little of the range of chroma, so its cells are narrower near gray, by a factor of 1 + warp. Both
// functions are for values from -0.5 to 0.5.
HOST_AND_DEVICE inline float warp_chroma(float chroma, float warp)
{
    return chroma * (1 + warp - 2 * warp * (chroma < 0 ? -chroma : chroma));
}

HOST_AND_DEVICE inline float unwarp_chroma(float warped, float warp)
{
    return 2 * warped /
           (1 + warp +
            compute_power((1 + warp) * (1 + warp) - 8 * warp * (warped < 0 ? -warped : warped), 0.5F));
}

// Code values are shifted to 16 bits, so that black and neutral chroma are exact.
constexpr uint32_t get_max_code(const BitEncoding& encoding)
{
    return encoding.max_value << (16 - encoding.depth);
}

} // namespace lut

enum class TransferKind : int { power, srgb, pq, hlg };

struct Transfer {
    TransferKind kind;
    float gamma; // of `power`
    float black; // the luminance of signal 0, as a fraction of that of signal 1

    bool operator==(const Transfer&) const = default;
};

enum class ToneCurve : int { spline, none, linear, gamma, clip, reinhard, hable, mobius, bt2390 };

// What the curve is applied to.
enum class ToneMode : int { intensity, max, rgb, luminance };

// Luminances are in cd/m^2.
struct ToneMapParams {
    ToneCurve curve;
    ToneMode mode;
    float peak, white; // of the source and of the destination
    float parameter;   // of the curve
    float desaturation;

    // As PQ signals, for spline and bt2390.
    float peak_signal, white_signal, black_signal;
    float pivot_in, pivot_out, pivot_slope;

    bool operator==(const ToneMapParams&) const = default;
};

// Dolby Vision's piecewise function from the three components of the base layer to one.
struct ReshapingCurve {
    static constexpr int max_piece_count = 8, max_mmr_order = 3, mmr_term_count = 7;

    // A polynomial of the component's own value, plus the terms of a multivariate multiple regression.
    struct Piece {
        float polynomial[3];
        int mmr_order;
        float mmr[max_mmr_order][mmr_term_count];

        bool operator==(const Piece&) const = default;
    };

    int piece_count;
    float pivots[max_piece_count + 1];
    Piece pieces[max_piece_count];

    bool operator==(const ReshapingCurve&) const = default;
};

// The last column of each matrix is an offset. The fields are in the order of their use.
struct LutParams {
    uint8_t* table;
    float luma_gain; // from a pixel's luma to its coordinate in the table
    float chroma_warp;

    float to_signal[3][4]; // from coordinates to nonlinear RGB, or to Dolby Vision's base layer
    bool reshapes;
    ReshapingCurve reshaping[3];
    float from_reshaped[3][4];
    Transfer src_transfer;
    float to_bt2020[3][4]; // linear, in cd/m^2
    ToneMapParams tone_map;
    float to_lms[3][4], from_lms[3][4];
    float to_dst_primaries[3][4]; // linear, with the destination's signal 1 at 1
    bool compresses_gamut;        // or else it is clipped
    float dst_luminance[3];       // the weights of R, G and B
    Transfer dst_transfer;
    float to_codes[3][4];

    bool operator==(const LutParams&) const = default;
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Launch parameters of the kernel that changes an image's format, matrix and range.
#pragma once

#include "kernels/common/divisor.h"
#include "kernels/common/plane.h"
#include "kernels/common/tuning.h"

namespace cudavf {

enum class ColorMethod : int {
    convert, // by matrices
    lut,     // through the table of kernels/color/lut_params.h
};

// The kernel is compiled for each method, each path and each way in which a source lies in memory. Depths,
// the order of components, vertical subsampling and dst's planes are parameters.
enum class ConversionPath : int {
    direct, // to subsampled YUV or gray in the same matrix, so each component comes from one
    mixed,  // the same in another matrix
    full,   // to 4:4:4
    packed, // to packed or float RGB
};

enum class SrcLayout : int {
    planar8, // a plane for each component, all of one width
    planar16,
    subsampled8, // the same, with chroma at half the width
    subsampled16,
    semiplanar8, // U and V side by side, at half the width
    semiplanar16,
    semiplanar444, // the same at the full width, which only the scale kernel makes
    packed,        // four bytes a pixel
};

HOST_AND_DEVICE constexpr bool is_subsampled(SrcLayout kind)
{
    return kind == SrcLayout::subsampled8 || kind == SrcLayout::subsampled16 ||
           kind == SrcLayout::semiplanar8 || kind == SrcLayout::semiplanar16;
}

enum class DstLayout : int { gray, planar, semiplanar, packed3, packed4, packed6, planar_float };

// Row y of dst's chroma is made from this position among the rows of the source's.
struct RowMap {
    static constexpr int fraction_bits = 9;
    int origin, step; // in units of 2^-fraction_bits rows
};

// A level is rounded by adding a number so large that its float has this many bits left for the fraction.
HOST_AND_DEVICE constexpr int get_fraction_bits(int sample_bytes)
{
    return sample_bytes == 1 ? 8 : 7;
}

struct ConvertParams {
    Plane src[max_planes]; // aligned, and a whole number of runs wide; a missing alpha plane has no data
    Plane dst[max_planes];
    BitEncoding src_encoding, dst_encoding;
    int src_shift_y, dst_shift_y; // log2 of the vertical subsampling
    DstLayout dst_layout;
    int width; // in pixels

    // Gives each component of dst, as a fraction of its maximum, from three others and a 1. Packed
    // components count in the order of their bytes.
    float matrix[3][4];
    bool passes_through_rgb; // if so, `to_rgb` comes first, and its result is clipped
    float to_rgb[3][4];
    uint8_t* lut; // with the lut method, `to_rgb` gives coordinates in it, and `matrix` scales its codes
    float chroma_warp;
    float alpha_gain, alpha_offset;
    float max_value;
    float rounding_bias[8][8]; // by row and column: that large number, plus a half or the dither

    float src_chroma_x, dst_chroma_x; // how far chroma lies right of its first pixel: 0 or 0.5
    float weight_above, weight_below; // of the source's neighboring chroma, in a thread's two rows
    float second_row_weight;          // in dst's 4:2:0 chroma
    RowMap chroma_rows;
    int first_chroma_row, last_chroma_row; // of the source, within the image; they are repeated beyond it

    Rect image_rect;       // outside it dst is filled
    float border_color[4]; // as fractions of the maximum

    Divisor tile_count_x;
};

namespace tuning {

// A thread converts a run of this many pixels in each of two rows, and a warp's runs lie side by side.
constexpr int convert_run = 8;
constexpr int convert_tile_width = 32 * convert_run;
constexpr int convert_tile_height = block_threads / 32 * 2;

// As many as fit without spilling registers.
constexpr int get_resident_convert_blocks(ColorMethod method, ConversionPath path, SrcLayout src)
{
    if (method == ColorMethod::lut && path == ConversionPath::mixed)
        return !is_subsampled(src) ? 3 : src == SrcLayout::semiplanar8 ? 4 : 5;
    if (method == ColorMethod::lut)
        return src == SrcLayout::planar16 ? 4 : 5;
    if (path == ConversionPath::direct)
        return is_subsampled(src) ? 8 : 6;
    if (path == ConversionPath::packed)
        return src == SrcLayout::packed ? 6 : 7;
    return !is_subsampled(src) ? 5 : path == ConversionPath::mixed ? 7 : 6;
}

} // namespace tuning
} // namespace cudavf

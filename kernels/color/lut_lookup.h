// SPDX-License-Identifier: LGPL-2.1-or-later
// Interpolates in the table of lut_params.h: linearly along luma, and within a triangle of chroma.
#pragma once

#include "color.h"
#include "lut_params.h"

namespace cudavf {

struct LutPosition {
    static constexpr uint32_t cell_bias = 0x4b000000; // the bits of 2^23

    uint32_t biased_cell;
    float fraction;

    // `coordinate` is from 0 to 1.
    static DEVICE LutPosition from_coordinate(float coordinate)
    {
        constexpr float scale = lut::cell_count * (1 - 0x1p-22F); // so that 1 is in the last cell
        const float biased = compute_fma_rounded_down(coordinate, scale, 0x1p23F);
        return {as_bits(biased), compute_fma(coordinate, scale, 0x1p23F - biased)};
    }
};

enum class LutComponents { luma, chroma, all };

// All lumas at one chroma. The pixels that share a chroma sample share this too.
class LutColumn {
public:
    // Codes are read as denormals, which takes no conversion. These two scales undo their exponent.
    static constexpr int weight_exponent = 100;
    static constexpr float weight_scale = 0x1p100F;
    static constexpr float result_scale = 1ULL << (denormal_exponent - weight_exponent);

    LutColumn() = default;

    DEVICE LutColumn(float blue_coordinate, float red_coordinate)
    {
        const LutPosition blue = LutPosition::from_coordinate(blue_coordinate),
                          red = LutPosition::from_coordinate(red_coordinate);
        first_ = ((red.biased_cell - LutPosition::cell_bias) * lut::node_count + blue.biased_cell -
                  LutPosition::cell_bias) *
                     lut::cell_count -
                 LutPosition::cell_bias;
        side_ = first_ + (blue.fraction > red.fraction ? blue_step : red_step);
        weights_[2] = compute_min(blue.fraction, red.fraction) * weight_scale;
        weights_[0] = weight_scale - compute_max(blue.fraction, red.fraction) * weight_scale;
        weights_[1] = weight_scale - weights_[0] - weights_[2];
    }

    // Only the `requested` components of the result are valid. Times result_scale, they are the codes.
    template <LutComponents requested>
    DEVICE Color look_up_codes(const uint8_t* table, const LutPosition& luma) const
    {
        const auto get_cell = [&](uint32_t column) {
            return table + uint64_t{column + luma.biased_cell} * lut::cell_bytes;
        };
        const Vector corners[] = {
            load_cell<requested>(get_cell(first_)), load_cell<requested>(get_cell(side_)),
            load_cell<requested>(get_cell(first_) + lut::blue_stride + lut::red_stride)};
        Color codes{};
        UNROLL
        for (int c = 0; c < 3; c++) {
            float low = 0, high = 0;
            UNROLL
            for (int i = 0; i < 3; i++) {
                const uint32_t pair = corners[i].word[1 + c];
                low = compute_fma(as_denormal(pair & 0xffff), weights_[i], low);
                high = compute_fma(as_denormal(pair >> 16), weights_[i], high);
            }
            codes.components[c] = compute_fma(luma.fraction, high - low, low);
        }
        return codes;
    }

private:
    template <LutComponents requested>
    static DEVICE Vector load_cell(const uint8_t* cell)
    {
        if constexpr (requested == LutComponents::all)
            return load_vector(cell);
        if constexpr (requested == LutComponents::luma)
            return {{0, load_scalar<4>(cell + lut::get_pair_offset(0))}};
        const Vector chroma = load_half_vector(cell + lut::get_pair_offset(1));
        return {{0, 0, chroma.word[0], chroma.word[1]}};
    }

    static constexpr uint32_t blue_step = lut::cell_count, red_step = lut::node_count * blue_step; // in cells

    // The index of each corner's first cell, less the bias of a position. The third is opposite the first.
    uint32_t first_, side_;
    float weights_[3];
};

} // namespace cudavf

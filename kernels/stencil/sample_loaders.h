// SPDX-License-Identifier: LGPL-2.1-or-later
// The ways in which a gradient strip converts stored rows to numbers, and its results back into bytes.
#pragma once

#include "kernels/common/samples.h"

namespace cudavf {

using LumaWeights = uint32_t[4]; // for each byte of an RGB pixel, in units of 2^-16

// Each reading gives `count` results a vector, from neighbors that lie `step` values apart. prepare_row()
// does what can be done once for a row, and get_sample() the rest, in units of 1 / `unit` of a level.

// Components stay packed, which spares registers; the compiler unpacks a sample once for all the windows that
// share it.
template <int bytes, int interleaved>
struct ComponentLoader {
    using Traits = SampleTraits<bytes>;
    using Row = StoredRow;
    static constexpr int sample_bytes = bytes;
    static constexpr int pixel_bytes = bytes * interleaved;
    static constexpr int count = Traits::per_vector;
    static constexpr int step = interleaved;
    static constexpr float unit = 1;

    static DEVICE Row prepare_row(const StoredRow& row, const BitEncoding& encoding)
    {
        const uint32_t used = bytes == 1 ? ~0U : encoding.valid_mask;
        return {row.left & used, mask_vector(row.body, used), row.right & used};
    }

    static DEVICE Row prepare_row(const StoredRow& row, const BitEncoding& encoding, const LumaWeights&)
    {
        return prepare_row(row, encoding);
    }

    static DEVICE float get_sample(const Row& row, int i, const BitEncoding& encoding)
    {
        const float biased = Traits::unpack_biased(get_word(row, i), get_lane_index(i));
        return bytes == 1 ? biased
                          : Traits::remove_bias(biased, encoding); // byte_bias cancels in an operator
    }

    static DEVICE uint32_t quantize_magnitude(float root) { return truncate_float<bytes>(root); }

    static DEVICE Vector pack_vector(const uint32_t (&codes)[count], const BitEncoding& encoding)
    {
        return Traits::pack_vector(codes, encoding.bit_shift);
    }

protected:
    static DEVICE uint32_t get_word(const Row& row, int i)
    {
        return i < 0 ? row.left : i < count ? row.body.word[i / Traits::per_word] : row.right;
    }
    static DEVICE int get_lane_index(int i) { return (i < 0 ? i + step : i) % Traits::per_word; }
};

// The plain kernel's shortcut for P010 and its kin, whose ten bits lie at the top of two bytes. It spares
// three instructions a sample, and the slow conversion unit:
// 1. get_sample() leaves the samples 64 times too large, with the bias that unpacking adds. A float holds
//    their sums exactly, so the bias cancels in the operator's differences, and the root is 64 times too
//    large as well.
// 2. quantize_magnitude() multiplies the root by minus the smallest float, and adds 65535 times that float.
//    The bits of so small a number are the integer 65535 - root, and saturation stops it at 0: the root is
//    truncated and clipped in one step, but inverted.
// 3. pack_vector() inverts it back, and clears the six low bits. That leaves the level where P010 keeps it.
template <int interleaved>
struct P010Loader : ComponentLoader<2, interleaved> {
    using Base = ComponentLoader<2, interleaved>;
    static constexpr float unit = 64;

    static DEVICE float get_sample(const StoredRow& row, int i, const BitEncoding&)
    {
        return unpack_biased_short(Base::get_word(row, i), Base::get_lane_index(i));
    }

    static DEVICE uint32_t quantize_magnitude(float root) { return truncate_inverted(root); }

    static DEVICE Vector pack_vector(const uint32_t (&codes)[Base::count], const BitEncoding& encoding)
    {
        Vector v = SampleTraits<2>::pack_vector(codes, 0);
        UNROLL
        for (uint32_t& word : v.word)
            word = ~word & encoding.valid_mask;
        return v;
    }
};

struct RgbLumaLoader {
    using Traits = SampleTraits<1>;
    static constexpr int sample_bytes = 1;
    static constexpr int pixel_bytes = 4;
    static constexpr int count = 4;
    static constexpr int step = 1;

    struct Row {
        Vector body;
        float luma[count + 2];
    };

    static DEVICE Row prepare_row(const StoredRow& row, const BitEncoding&, const LumaWeights& luma_weights)
    {
        const auto luma = [&](uint32_t pixel) {
            uint32_t sum = 1 << 15;
            UNROLL
            for (int i = 0; i < 4; i++)
                sum += (pixel >> 8 * i & 0xff) * luma_weights[i];
            return unpack_biased_byte(sum, 2);
        };
        const uint32_t* pixels = row.body.word;
        return {row.body,
                {luma(row.left), luma(pixels[0]), luma(pixels[1]), luma(pixels[2]), luma(pixels[3]),
                 luma(row.right)}};
    }

    static DEVICE float get_sample(const Row& row, int i, const BitEncoding&) { return row.luma[i + 1]; }

    static DEVICE Vector pack_vector(const uint32_t (&codes)[count], const BitEncoding&)
    {
        return {{repeat_pixel(codes[0], 1), repeat_pixel(codes[1], 1), repeat_pixel(codes[2], 1),
                 repeat_pixel(codes[3], 1)}};
    }
};

// The neighbourhood of one result.
template <class Loader>
struct Window {
    const typename Loader::Row (&rows)[3];
    const BitEncoding& encoding;
    int index;

    DEVICE float operator()(int x, int y) const
    {
        return Loader::get_sample(rows[y + 1], index + x * Loader::step, encoding);
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// From stored bytes to floats and back. Floats are the one type that is fast on every GPU, and a byte
// dropped into a fixed mantissa becomes one without the slow conversion unit.
#pragma once

#include "rows.h"

namespace cudavf {

// What unpacking adds to every 8-bit sample. It leaves room for exact sums, so filters cancel it for free.
constexpr float byte_bias = 32768;

// The constant comes first, where it stays in a register; in second place it would crowd out the selector.
DEVICE float unpack_biased_byte(uint32_t word, int index)
{
    return as_float(permute_bytes(0x47000000, word, 0x3040 + (index << 4)));
}

constexpr float short_bias = 0x1p23F;

// Returns short_bias plus the 16-bit sample at `index` of `word`.
DEVICE float unpack_biased_short(uint32_t word, int index)
{
    return as_float(permute_bytes(0x4b000000, word, 0x3054 + 0x22 * index));
}

template <int bytes>
struct SampleTraits {
    static constexpr int per_word = 4 / bytes;
    static constexpr int per_vector = vector_bytes / bytes;

    static DEVICE uint32_t extract_sample(const Vector& v, int index)
    {
        const int lane = index % per_word;
        return permute_bytes(v.word[index / per_word], 0, bytes == 1 ? 0x4440 + lane : 0x4410 + 0x22 * lane);
    }

    // The stored bits plus a constant, in one instruction. The word's unused bits must be zero.
    static DEVICE float unpack_biased(uint32_t word, int index)
    {
        return bytes == 1 ? unpack_biased_byte(word, index) : unpack_biased_short(word, index);
    }

    // The code value of the lowest stored bit.
    static DEVICE float get_unit(const BitEncoding& encoding)
    {
        return bytes == 1 ? 1 : as_float((127 - encoding.bit_shift) << 23);
    }

    // From the result of unpack_biased() to the code value less `origin`, which is a whole number.
    static DEVICE float remove_bias(float biased, const BitEncoding& encoding, float origin = 0)
    {
        const float unit = get_unit(encoding);
        return bytes == 1 ? biased - (byte_bias + origin)
                          : compute_fma(biased, unit, -short_bias * unit - origin);
    }

    // The same for a value between two results, exactly if `weight` is a multiple of 2^-9. The bias of
    // 16-bit samples leaves no room for a fraction, but it cancels in a difference.
    static DEVICE float lerp_biased(float from, float to, float weight, const BitEncoding& encoding,
                                    float origin)
    {
        if constexpr (bytes == 1)
            return compute_fma(to, weight, compute_fma(from, 1 - weight, -byte_bias - origin));
        return compute_fma(to - from, weight * get_unit(encoding), remove_bias(from, encoding, origin));
    }

    // Returns the code value of the sample at `index` of `word`, less `origin`.
    static DEVICE float unpack_sample(uint32_t word, int index, const BitEncoding& encoding, float origin = 0)
    {
        return remove_bias(unpack_biased(word, index), encoding, origin);
    }

    static DEVICE uint32_t clip_value(float value, const BitEncoding& encoding)
    {
        return bytes == 1 ? truncate_float<1>(value)
                          : compute_min(truncate_float<2>(value), encoding.max_value);
    }

    static DEVICE Vector pack_vector(const uint32_t (&values)[per_vector], int shift)
    {
        Vector v;
        UNROLL
        for (int i = 0; i < 4; i++) {
            const uint32_t* group = values + i * per_word;
            if constexpr (bytes == 1)
                v.word[i] = multiply_add(multiply_add(group[3], 1 << 8, group[2]), 1 << 16,
                                         multiply_add(group[1], 1 << 8, group[0]));
            else
                v.word[i] = interleave_pixels<2>(group[0], group[1]) << shift;
        }
        return v;
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Adds up rows of stored samples, by weights whose sum is 1, for one instruction a sample besides the
// product.
#pragma once

#include "kernels/common/samples.h"

namespace cudavf {

// A byte becomes a float with a bias, which is subtracted from the sum. 16-bit samples would lose precision
// that way, so their bits are read as denormals, and the weights are scaled to bring the products into normal
// range.
template <int bytes, int count>
class WeightedSums {
public:
    DEVICE explicit WeightedSums(const BitEncoding& encoding) : encoding_(encoding) {}

    DEVICE void add_row(const Vector& samples, float weight)
    {
        UNROLL
        for (int i = 0; i < count; i++) {
            if constexpr (bytes == 1)
                sums_[i] += weight * unpack_biased_byte(samples.word[i / 4], i % 4);
            else
                sums_[i] += weight * weight_scale * as_denormal(isolate_sample(samples.word[i / 2], i % 2));
        }
    }

    DEVICE float operator[](int i) const
    {
        if constexpr (bytes == 1)
            return sums_[i] - byte_bias;
        const int bit_shift = i % 2 ? 0 : encoding_.bit_shift;
        return sums_[i] * as_float((127 + denormal_exponent - weight_scale_exponent - bit_shift) << 23);
    }

private:
    // Drops the unused bits in the same instruction. Only the low sample keeps its shift.
    DEVICE uint32_t isolate_sample(uint32_t word, bool is_high) const
    {
        return is_high ? word >> (16 + encoding_.bit_shift) : word & (encoding_.valid_mask & 0xffff);
    }

    static constexpr int weight_scale_exponent = 100;
    static constexpr float weight_scale = __builtin_bit_cast(float, (127 + weight_scale_exponent) << 23);

    const BitEncoding& encoding_;
    float sums_[count] = {};
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Combines a value from every thread of a warp or a block. Each of those threads must make the call, and each
// gets the result.
#pragma once

#include "bytes.h"

namespace cudavf {

struct Sum {
    template <class T>
    DEVICE T operator()(T a, T b) const
    {
        return a + b;
    }
};

struct Maximum {
    template <class T>
    DEVICE T operator()(T a, T b) const
    {
        return compute_max(a, b);
    }
};

DEVICE uint64_t shuffle_xor(uint64_t value, int lane_xor)
{
    const uint64_t high = shuffle_xor(static_cast<uint32_t>(value >> 32), lane_xor);
    return high << 32 | shuffle_xor(static_cast<uint32_t>(value), lane_xor);
}

template <class T, class Combine>
DEVICE T reduce_warp(T value, Combine combine)
{
    UNROLL
    for (int lanes = warp_size / 2; lanes > 0; lanes /= 2)
        value = combine(value, shuffle_xor(value, lanes));
    return value;
}

template <int threads, class T, class Combine>
DEVICE T reduce_block(T value, Combine combine)
{
    SHARED T per_warp[threads / warp_size];
    per_warp[get_thread_index() / warp_size] = reduce_warp(value, combine);
    sync_threads();
    value = per_warp[0];
    UNROLL
    for (int warp = 1; warp < threads / warp_size; warp++)
        value = combine(value, per_warp[warp]);
    sync_threads(); // before the next call writes there
    return value;
}

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Division by a launch parameter, in one multiplication. A GPU needs some 20 instructions to divide.
#pragma once

#include "plane.h"

namespace cudavf {

// The product of a dividend and the divisor must be below 2^31.
struct Divisor {
    uint32_t value, reciprocal;

    static constexpr Divisor from_value(uint32_t value) { return {value, ((1U << 31) - 1) / value + 1}; }

    HOST_AND_DEVICE friend uint32_t operator/(uint32_t dividend, const Divisor& divisor)
    {
        return static_cast<uint32_t>(uint64_t{2 * dividend} * divisor.reciprocal >> 32);
    }

    HOST_AND_DEVICE friend uint32_t operator%(uint32_t dividend, const Divisor& divisor)
    {
        return dividend - dividend / divisor * divisor.value;
    }
};

} // namespace cudavf

// SPDX-License-Identifier: LGPL-2.1-or-later
// Square roots that equal sqrtf for less work. tests/unit/kernel_test.cpp tries every input, with every error
// that the PTX manual allows the approximations.
#pragma once

#include "kernels/common/intrinsics.h"

namespace cudavf {

// Truncates as sqrtf does for whole numbers below 2^20, once nudged: the half keeps the root of a perfect
// square clear of the approximation's error.
constexpr float integer_sqrt_epsilon = 0.5F;

DEVICE float compute_integer_sqrt(float biased_square)
{
    return approximate_sqrt(biased_square);
}

// The next two take one Newton step from an approximate inverse root, without the library's range checks.
// They work from 2^-16 to 2^40. Zero must be nudged; that is lost in any other square, and its root is too
// small for any scale to lift to a level.
constexpr float exact_sqrt_epsilon = 0x1p-120F;

// Correctly rounded for the gradients of 8-bit samples under a mask of whole numbers. For others it may be a
// step low on some GPU, but never across a whole number.
DEVICE float compute_fast_sqrt(float square, float inverse)
{
    const float root = multiply_rounded(square, inverse);
    return compute_fma(compute_fma(-root, root, square), multiply_rounded(inverse, 0.5F), root);
}

// Always correctly rounded. It lengthens the step by a hair, which decides the nearest ties.
DEVICE float compute_exact_sqrt(float square, float inverse)
{
    const float root = multiply_rounded(square, inverse);
    const float half = multiply_rounded(inverse, 0.5F);
    const float rest = compute_fma(-root, root, square);
    return compute_fma(rest, compute_fma(multiply_rounded(rest, half), multiply_rounded(half, inverse), half),
                       root);
}

} // namespace cudavf

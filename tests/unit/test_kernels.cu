// SPDX-License-Identifier: LGPL-2.1-or-later
// Kernels that try parts of the product's kernels by themselves.
#include "kernels/common/reduce.h"
#include "kernels/gradient/square_roots.h"
#include "test_kernels.h"

namespace cudavf {
namespace {

// Rounding through a double cannot change a square root.
DEVICE float true_root(float x)
{
    return static_cast<float>(__builtin_sqrt(static_cast<double>(x)));
}

// Compares the kernels' square roots with the correctly rounded one, on whatever runs it.
DEVICE void try_roots(uint64_t* counts, uint32_t stride)
{
    const uint32_t thread = get_block_index() * get_block_size() + get_thread_index();
    const uint32_t threads = get_grid_size() * get_block_size();
    uint64_t tried = 0;
    uint64_t wrong = 0;

    // Every sum of two squares of 10-bit gradients, in both of the units that the kernels use.
    for (uint32_t n = thread * stride; n <= 2 * 4092 * 4092; n += threads * stride, tried++) {
        const float square = static_cast<float>(n);
        const uint32_t root = truncate_float<2>(true_root(square));
        wrong += compute_min(truncate_float<2>(compute_integer_sqrt(square + integer_sqrt_epsilon)), 1023U) !=
                 compute_min(root, 1023U);
        wrong += truncate_inverted(compute_integer_sqrt((square + integer_sqrt_epsilon) * 4096)) >> 6 !=
                 1023 - compute_min(root, 1023U);
    }

    // Every float from 2^-16 to 2^40.
    for (uint32_t bits = (111U << 23) + thread * stride; bits <= 167U << 23;
         bits += threads * stride, tried++) {
        const float square = as_float(bits);
        const float inverse = approximate_rsqrt(square);
        wrong += compute_exact_sqrt(square, inverse) != true_root(square);
        wrong += round_down(compute_fast_sqrt(square, inverse)) != round_down(true_root(square));
    }
    const float inverse = approximate_rsqrt(exact_sqrt_epsilon);
    wrong += !(compute_max(compute_exact_sqrt(exact_sqrt_epsilon, inverse),
                           compute_fast_sqrt(exact_sqrt_epsilon, inverse)) *
                   65535 <
               0x1p-40F);

    atomic_add(counts, tried);
    atomic_add(counts + 1, wrong);
}

} // namespace
} // namespace cudavf

KERNEL(try_roots, RootsParams, 256, 1)
{
    cudavf::try_roots(params.counts, params.stride);
}

KERNEL(try_reductions, ReductionParams, reduction_threads, 1)
{
    using namespace cudavf;
    const uint64_t thread = get_block_index() * get_block_size() + get_thread_index();
    const uint64_t value = thread * thread * 0x1234567 % 0x9876543210;
    atomic_add(params.results + 2 * thread, reduce_block<reduction_threads>(value, Sum{}));
    atomic_add(params.results + 2 * thread + 1, reduce_block<reduction_threads>(value, Maximum{}));
}

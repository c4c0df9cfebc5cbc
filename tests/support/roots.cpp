// SPDX-License-Identifier: LGPL-2.1-or-later
#include "roots.h"

#include "kernels/gradient/square_roots.h"

namespace support {
namespace {

// Calls `work` with every float within a relative error of the true value.
template <class Work>
void for_each_approximation(double truth, double error, Work work)
{
    const auto nearest = std::bit_cast<uint32_t>(static_cast<float>(truth));
    for (uint32_t bits = nearest - 3; bits <= nearest + 3; bits++)
        if (const auto value = std::bit_cast<float>(bits); std::abs(value - truth) <= truth * error)
            work(value);
}

// Whether a root that is wrong for this square could reach a picture, at any power of four times the square.
bool needs_exact_root(float square, float root)
{
    for (int power = -8; power <= 16; power++) {
        const float scaled = std::ldexp(square, 2 * power);
        const bool is_of_8_bits = scaled == std::floor(scaled) && scaled <= 2 * 1020 * 1020;
        if (is_of_8_bits || std::floor(std::ldexp(root, power)) != std::floor(std::sqrt(scaled)))
            return true;
    }
    return false;
}

} // namespace

RootTrials try_whole_roots()
{
    RootTrials trials{};
    // Beyond this the root is clipped to 10 bits.
    for (int square = 0; square <= 1024 * 1024; square++) {
        const double nudged = static_cast<float>(square) + cudavf::integer_sqrt_epsilon;
        for_each_approximation(std::sqrt(nudged), 0x1p-23, [&](float root) {
            trials.tried++;
            trials.wrong += std::floor(root) != std::floor(std::sqrt(square));
        });
    }
    return trials;
}

// Each step is the same, bit for bit, at four times the square, so two binades stand for all.
RootTrials try_newton_roots()
{
    RootTrials trials{};
    const double error = std::exp2(-22.9);
    for (auto bits = std::bit_cast<uint32_t>(1.0F); bits < std::bit_cast<uint32_t>(4.0F); bits++) {
        const auto square = std::bit_cast<float>(bits);
        const float root = std::sqrt(square);
        for_each_approximation(1 / std::sqrt(double{square}), error, [&](float inverse) {
            const float quick = cudavf::compute_fast_sqrt(square, inverse);
            trials.tried++;
            trials.wrong += cudavf::compute_exact_sqrt(square, inverse) != root;
            trials.wrong += quick != root && needs_exact_root(square, quick);
        });
    }
    return trials;
}

} // namespace support

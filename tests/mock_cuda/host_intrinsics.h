// SPDX-License-Identifier: LGPL-2.1-or-later
// kernels/common/intrinsics.h for the host, where every access is checked.
#pragma once

#include "kernels.h"
#include "memory.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#define DEVICE inline
#define NOINLINE inline
#define SHARED static
#define UNROLL
#define NO_UNROLL

#define KERNEL(name, Params, threads, resident_blocks) HOST_KERNEL(name, Params, threads)
#define HOST_KERNEL(name, Params, threads)                                                                   \
    static void name##_kernel(const Params& params);                                                         \
    static const bool has_##name = mock_cuda::add_kernel(#name, name##_kernel, threads);                     \
    static void name##_kernel(const Params& params)

namespace cudavf {

inline uint32_t get_thread_index()
{
    return mock_cuda::position.thread_index.x;
}
inline uint32_t get_block_size()
{
    return mock_cuda::position.block.x;
}
inline uint32_t get_block_index()
{
    return mock_cuda::position.block_index.x;
}
inline uint32_t get_grid_size()
{
    return mock_cuda::position.grid.x;
}

inline void sync_threads()
{
    mock_cuda::wait_for_block();
}

inline void sync_warp()
{
    mock_cuda::exchange_in_warp(0);
}
inline uint32_t shuffle_xor(uint32_t value, int lane_xor)
{
    const uint32_t* values = mock_cuda::exchange_in_warp(value);
    return values[get_thread_index() % warp_size ^ lane_xor];
}
inline uint32_t shuffle_index(uint32_t value, int lane)
{
    return mock_cuda::exchange_in_warp(value)[lane & (warp_size - 1)];
}
inline bool vote_any(bool condition)
{
    return std::ranges::any_of(std::span(mock_cuda::exchange_in_warp(condition), warp_size), std::identity{});
}

inline uint8_t* advance_rows(uint8_t* address, int rows, int pitch)
{
    return reinterpret_cast<uint8_t*>(reinterpret_cast<intptr_t>(address) + int64_t{rows} * pitch); // NOLINT
}

template <class T, int bytes = sizeof(T)>
T checked_load(const void* address)
{
    mock_cuda::check_kernel_access(address, bytes);
    T value{};
    std::memcpy(&value, address, bytes);
    return value;
}

template <int bytes, class T>
void checked_store(void* address, const T& value)
{
    mock_cuda::check_kernel_access(address, bytes);
    std::memcpy(address, &value, bytes);
}

enum class Reuse { likely, streaming };

template <Reuse = Reuse::likely>
Vector load_vector(const void* address)
{
    return checked_load<Vector>(address);
}

template <int bytes>
uint32_t load_scalar(const void* address)
{
    return checked_load<uint32_t, bytes>(address);
}

inline Vector load_half_vector(const void* address)
{
    return checked_load<Vector, 8>(address);
}

inline uint32_t load_volatile(const uint32_t* address)
{
    return load_scalar<4>(address);
}
inline void prefetch_line(const void* address)
{
    mock_cuda::check_kernel_access(address, 1);
}
inline void store_vector(void* address, const Vector& v)
{
    checked_store<sizeof v>(address, v);
}

inline void store_half_vector(void* address, const Vector& v)
{
    checked_store<8>(address, v);
}

template <int bytes>
void store_scalar(void* address, uint32_t value)
{
    checked_store<bytes>(address, value);
}

inline void atomic_add(uint64_t* address, uint64_t value)
{
    checked_store<8>(address, checked_load<uint64_t>(address) + value);
}
inline void atomic_max(uint32_t* address, uint32_t value)
{
    store_scalar<4>(address, std::max(load_scalar<4>(address), value));
}

inline uint32_t compare_exchange_atomic(uint32_t* address, uint32_t expected, uint32_t value)
{
    const uint32_t before = load_scalar<4>(address);
    store_scalar<4>(address, before == expected ? value : before);
    return before;
}

inline uint32_t fetch_add_shared(uint32_t& sum, uint32_t value)
{
    return std::exchange(sum, sum + value);
}

inline int count_leading_zeros(uint32_t word)
{
    return std::countl_zero(word);
}

inline uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    const uint64_t both = uint64_t{high} << 32 | low;
    const auto pick = [&](int i) {
        return static_cast<uint32_t>(both >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    };
    return pick(0) | pick(1) | pick(2) | pick(3);
}

inline uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c)
{
    return a * b + c;
}

inline float as_float(uint32_t bits)
{
    return std::bit_cast<float>(bits);
}

// A CPU crawls over subnormal floats.
constexpr int denormal_exponent = 120;

inline float as_denormal(uint32_t number)
{
    return static_cast<float>(number) * 0x1p-120F;
}

inline uint32_t as_bits(float value)
{
    return std::bit_cast<uint32_t>(value);
}

template <int bytes>
uint32_t truncate_float(float x)
{
    return x > 0 ? static_cast<uint32_t>(std::min<float>(x, (1 << 8 * bytes) - 1)) : 0;
}

inline uint32_t truncate_inverted(float x)
{
    return 65535 - truncate_float<2>(x);
}

inline float compute_abs(float x)
{
    return std::abs(x);
}
inline float saturate_float(float x)
{
    return std::clamp(x, 0.0F, 1.0F);
}
inline float round_down(float x)
{
    return std::floor(x);
}

// One step low, as the GPU's may be.
inline float approximate_sqrt(float x)
{
    return as_float(std::bit_cast<uint32_t>(std::sqrt(x)) - (x > 0));
}

inline float approximate_reciprocal(float x)
{
    return 1 / x;
}
inline float approximate_rsqrt(float x)
{
    return static_cast<float>(1 / std::sqrt(double{x}));
}
inline float approximate_exp2(float x)
{
    return std::exp2(x);
}
inline float approximate_sin(float x)
{
    return std::sin(x);
}
inline float compute_min(float a, float b)
{
    return std::min(a, b);
}
inline float compute_max(float a, float b)
{
    return std::max(a, b);
}
inline float multiply_rounded(float a, float b)
{
    return a * b;
}
inline float add_rounded(float a, float b)
{
    return a + b;
}
inline float compute_fma(float a, float b, float c)
{
    return std::fma(a, b, c);
}
inline float compute_fma_rounded_down(float a, float b, float c)
{
    const double exact = double{a} * b + c;
    const auto nearest = static_cast<float>(exact);
    return nearest > exact ? std::nextafter(nearest, -INFINITY) : nearest;
}
inline float compute_fma_saturated(float a, float b, float c)
{
    return std::clamp(compute_fma(a, b, c), 0.0F, 1.0F);
}

} // namespace cudavf

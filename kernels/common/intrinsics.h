// SPDX-License-Identifier: LGPL-2.1-or-later
// All that differs between compilers. Clang without the toolkit has no CUDA headers, so both it and nvcc get
// inline PTX, of a kind that every GPU since Maxwell runs. A host build supplies its own definitions.
#pragma once

#include "plane.h"

namespace cudavf {

struct Vector {
    uint32_t word[4];
};

} // namespace cudavf

// Expands a variant's list of words before it gives them to a macro.
#define WITH_VARIANT(macro, ...) macro(__VA_ARGS__)

#if !defined(__CUDA__) && !defined(__NVCC__)
#include "host_intrinsics.h"
#else

#define DEVICE __attribute__((device, always_inline)) inline
#define NOINLINE __attribute__((device, noinline)) inline
#define SHARED __attribute__((shared, aligned(16)))
#define UNROLL _Pragma("unroll")
#ifdef __NVCC__
#define NO_UNROLL _Pragma("unroll 1")
#else
#define NO_UNROLL _Pragma("nounroll") // the only spelling that clang passes on to the driver
#endif
#define KERNEL(name, Params, threads, resident_blocks)                                                       \
    extern "C" __attribute__((global, launch_bounds(threads, resident_blocks))) void name(const Params params)

// NOLINTBEGIN(bugprone-branch-clone): the check does not compare the text of asm statements
namespace cudavf {

#define SPECIAL_REGISTER(function, name)                                                                     \
    DEVICE uint32_t function()                                                                               \
    {                                                                                                        \
        uint32_t value;                                                                                      \
        asm("mov.u32 %0, %%" name ";" : "=r"(value));                                                        \
        return value;                                                                                        \
    }
SPECIAL_REGISTER(get_thread_index, "tid.x")
SPECIAL_REGISTER(get_block_size, "ntid.x")
SPECIAL_REGISTER(get_block_index, "ctaid.x")
SPECIAL_REGISTER(get_grid_size, "nctaid.x")

DEVICE void sync_threads()
{
    asm volatile("bar.sync 0;" ::: "memory");
}

// Every thread of the warp must reach these four together.
DEVICE void sync_warp()
{
    asm volatile("bar.warp.sync -1;" ::: "memory");
}

DEVICE uint32_t shuffle_xor(uint32_t value, int lane_xor)
{
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane_xor));
    return value;
}

// The value of another lane, which counts modulo the warp's size.
DEVICE uint32_t shuffle_index(uint32_t value, int lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(lane));
    return value;
}

DEVICE bool vote_any(bool condition)
{
    uint32_t votes = condition;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, -1; }" : "+r"(votes));
    return votes != 0;
}

// Left to themselves, compilers widen `rows` first and then multiply in 64 bits.
DEVICE uint8_t* advance_rows(uint8_t* address, int rows, int pitch)
{
    asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(address) : "r"(rows), "r"(pitch));
    return address;
}

// Loads go through the read-only cache: only for memory that the launch does not change. A streaming one is
// for data that no other thread will want, and is the first to leave the cache.
enum class Reuse { likely, streaming };

template <Reuse reuse = Reuse::likely>
DEVICE Vector load_vector(const void* address)
{
    Vector v;
#define LOAD_VECTOR(hint)                                                                                    \
    asm volatile("ld.global" hint ".v4.u32 {%0, %1, %2, %3}, [%4];"                                          \
                 : "=r"(v.word[0]), "=r"(v.word[1]), "=r"(v.word[2]), "=r"(v.word[3])                        \
                 : "l"(address))
    if constexpr (reuse == Reuse::streaming)
        LOAD_VECTOR(".cs.nc");
    else
        LOAD_VECTOR(".nc");
    return v;
}

template <int bytes>
DEVICE uint32_t load_scalar(const void* address)
{
    uint32_t value;
    if constexpr (bytes == 1)
        asm volatile("ld.global.nc.u8 %0, [%1];" : "=r"(value) : "l"(address));
    else if constexpr (bytes == 2)
        asm volatile("ld.global.nc.u16 %0, [%1];" : "=r"(value) : "l"(address));
    else
        asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(value) : "l"(address));
    return value;
}

DEVICE uint32_t load_volatile(const uint32_t* address)
{
    uint32_t value;
    asm volatile("ld.volatile.global.u32 %0, [%1];" : "=r"(value) : "l"(address));
    return value;
}

// Bytes 0 to 7 of the result.
DEVICE Vector load_half_vector(const void* address)
{
    Vector v{};
    asm volatile("ld.global.nc.v2.u32 {%0, %1}, [%2];" : "=r"(v.word[0]), "=r"(v.word[1]) : "l"(address));
    return v;
}

DEVICE void prefetch_line(const void* address)
{
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
}

DEVICE void store_vector(void* address, const Vector& v)
{
    asm volatile("st.global.cs.v4.u32 [%0], {%1, %2, %3, %4};"
                 :
                 : "l"(address), "r"(v.word[0]), "r"(v.word[1]), "r"(v.word[2]), "r"(v.word[3]));
}

DEVICE void store_half_vector(void* address, const Vector& v)
{
    asm volatile("st.global.cs.v2.u32 [%0], {%1, %2};" : : "l"(address), "r"(v.word[0]), "r"(v.word[1]));
}

template <int bytes>
DEVICE void store_scalar(void* address, uint32_t value)
{
    if constexpr (bytes == 1)
        asm volatile("st.global.u8 [%0], %1;" : : "l"(address), "r"(value));
    else if constexpr (bytes == 2)
        asm volatile("st.global.u16 [%0], %1;" : : "l"(address), "r"(value));
    else
        asm volatile("st.global.u32 [%0], %1;" : : "l"(address), "r"(value));
}

// NOLINTBEGIN(readability-non-const-parameter): the assembly writes
DEVICE void atomic_add(uint64_t* address, uint64_t value)
{
    asm volatile("red.global.add.u64 [%0], %1;" : : "l"(address), "l"(value));
}

DEVICE void atomic_max(uint32_t* address, uint32_t value)
{
    asm volatile("red.global.max.u32 [%0], %1;" : : "l"(address), "r"(value));
}

// Stores `value` if the word is `expected`. Gives what the word was.
DEVICE uint32_t compare_exchange_atomic(uint32_t* address, uint32_t expected, uint32_t value)
{
    asm volatile("atom.global.cas.b32 %0, [%1], %2, %0;" : "+r"(value) : "l"(address), "r"(expected));
    return value;
}
// NOLINTEND(readability-non-const-parameter)

// Adds to a word of shared memory, and gives what it was.
DEVICE uint32_t fetch_add_shared(uint32_t& sum, uint32_t value)
{
    uint32_t before;
    asm volatile("{ .reg .u64 a; cvta.to.shared.u64 a, %1; atom.shared.add.u32 %0, [a], %2; }"
                 : "=r"(before)
                 : "l"(&sum), "r"(value)
                 : "memory");
    return before;
}

DEVICE int count_leading_zeros(uint32_t word)
{
    asm("clz.b32 %0, %0;" : "+r"(word));
    return static_cast<int>(word);
}

// Each of the selector's four digits picks a byte: 0 to 3 from `low`, 4 to 7 from `high`.
DEVICE uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t value;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(value) : "r"(low), "r"(high), "r"(selector));
    return value;
}

// Runs on the multipliers, which are less busy than the unit that shifts and picks bytes.
DEVICE uint32_t multiply_add(uint32_t a, uint32_t b, uint32_t c)
{
    asm("mad.lo.u32 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
    return a;
}

DEVICE float as_float(uint32_t bits)
{
    float value;
    asm("mov.b32 %0, %1;" : "=f"(value) : "r"(bits));
    return value;
}

// A number below 2^23 times 2^-denormal_exponent. Its bits are such a float already, and a GPU takes no
// longer over them.
constexpr int denormal_exponent = 149;

DEVICE float as_denormal(uint32_t number)
{
    return as_float(number);
}

DEVICE uint32_t as_bits(float value)
{
    uint32_t bits;
    asm("mov.b32 %0, %1;" : "=r"(bits) : "f"(value));
    return bits;
}

// Rounds toward zero and saturates.
template <int bytes>
DEVICE uint32_t truncate_float(float x)
{
    uint32_t value;
    if constexpr (bytes == 1)
        asm("cvt.rzi.u8.f32 %0, %1;" : "=r"(value) : "f"(x));
    else
        asm("cvt.rzi.u16.f32 %0, %1;" : "=r"(value) : "f"(x));
    return value;
}

// 65535 - the 16-bit truncation of a nonnegative x. P010Loader, in stencil/sample_loaders.h, says why.
DEVICE uint32_t truncate_inverted(float x)
{
    uint32_t value;
    asm("fma.rp.sat.f32 %0, %1, 0f80000001, 0f0000ffff;" : "=r"(value) : "f"(x));
    return value;
}

#define UNARY(function, instruction)                                                                         \
    DEVICE float function(float x)                                                                           \
    {                                                                                                        \
        asm(instruction " %0, %0;" : "+f"(x));                                                               \
        return x;                                                                                            \
    }
UNARY(compute_abs, "abs.f32")
UNARY(saturate_float, "cvt.sat.f32.f32")
UNARY(round_down, "cvt.rmi.f32.f32")
UNARY(approximate_sqrt, "sqrt.approx.ftz.f32")
UNARY(approximate_reciprocal, "rcp.approx.ftz.f32")
UNARY(approximate_rsqrt, "rsqrt.approx.ftz.f32")
UNARY(approximate_exp2, "ex2.approx.ftz.f32")
UNARY(approximate_log2, "lg2.approx.ftz.f32")
UNARY(approximate_sin, "sin.approx.ftz.f32")

#define BINARY(function, instruction)                                                                        \
    DEVICE float function(float a, float b)                                                                  \
    {                                                                                                        \
        asm(instruction " %0, %0, %1;" : "+f"(a) : "f"(b));                                                  \
        return a;                                                                                            \
    }
BINARY(compute_min, "min.f32")
BINARY(compute_max, "max.f32")
// Both compilers fuse a * b + c into one rounding. These they leave apart, as the CPU filters have them.
BINARY(multiply_rounded, "mul.rn.f32")
BINARY(add_rounded, "add.rn.f32")

DEVICE float compute_fma(float a, float b, float c)
{
    asm("fma.rn.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c));
    return a;
}

DEVICE float compute_fma_rounded_down(float a, float b, float c)
{
    asm("fma.rm.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c));
    return a;
}

// Clamped to the range from 0 to 1 at no cost.
DEVICE float compute_fma_saturated(float a, float b, float c)
{
    asm("fma.rn.sat.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c));
    return a;
}

} // namespace cudavf
// NOLINTEND(bugprone-branch-clone)

#endif

// SPDX-License-Identifier: LGPL-2.1-or-later
// Planes in device memory, as the host and every kernel describe them.
#pragma once

#include <stdint.h>

#if defined(__CUDA__) || defined(__NVCC__)
#define HOST_AND_DEVICE __attribute__((host, device))
#else
#define HOST_AND_DEVICE
#endif

namespace cudavf {

constexpr int max_planes = 4;
constexpr int warp_size = 32;

// A thread moves this many bytes at a time.
constexpr int vector_bytes = 16;

constexpr int divide_ceil(int dividend, int divisor)
{
    return (dividend + divisor - 1) / divisor;
}

// Planes that kernels read may have any address and pitch. In those they write, both are multiples of
// vector_bytes. No kernel touches a byte outside a row's width.
struct Plane {
    uint8_t* data;
    int pitch;
    int width; // in bytes
    int height;
};

struct Rect {
    int x, y, width, height;

    bool operator==(const Rect&) const = default;
};

// Where a sample's bits lie in its one or two bytes.
struct BitEncoding {
    int depth;
    uint32_t max_value;
    int bit_shift;       // unused low bits
    uint32_t valid_mask; // clears those bits in a 32-bit word of samples

    bool operator==(const BitEncoding&) const = default;
};

// Places `src` in `dst`.
struct PlaneBlit {
    Plane src;
    Plane dst;
    int left; // in bytes
    int top;
    int pixel_bytes; // 1, 2 or 4
    uint32_t color;  // a pixel, repeated to fill the word
};

} // namespace cudavf

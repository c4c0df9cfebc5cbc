// SPDX-License-Identifier: LGPL-2.1-or-later
// Copies an image onto dst and continues it into the borders.
#pragma once

#include "kernels/common/rows.h"
#include "pad_params.h"

namespace cudavf {

// Consecutive pixels of dst that come from consecutive pixels of the image, or all from one.
struct Run {
    int src;
    int direction; // 1, 0 or -1
    int length;
};

// The remainder of i / period, from 0 up also for a negative i.
DEVICE int wrap_around(int i, int period)
{
    i = i < 0 ? i + period : i >= period ? i - period : i;
    if (is_in_range(i, period)) // only a border wider than the image needs the slow division
        return i;
    return i < 0 ? period - 1 - (-1 - i) % period : i % period;
}

// The run that starts at position i, counted from the first of an image's `size` pixels.
DEVICE Run get_run(int i, int size, BorderMode border_mode)
{
    if (is_in_range(i, size))
        return {i, 1, size - i};
    if (border_mode == BorderMode::smear || size == 1)
        return i < 0 ? Run{0, 0, -i} : Run{size - 1, 0, vector_bytes};

    const int reflection_point = border_mode == BorderMode::reflect ? 2 * size - 2 : 2 * size - 1;
    const int period = border_mode == BorderMode::wrap ? size : (reflection_point + 1) & ~1;
    const int phase = wrap_around(i, period);
    return phase < size ? Run{phase, 1, size - phase} : Run{reflection_point - phase, -1, period - phase};
}

// Turns a vector that was read forwards into the run's order.
DEVICE Vector orient_vector(const Vector& v, int direction, int pixel_bytes)
{
    if (direction > 0)
        return v;
    if (direction == 0)
        return repeat_word(repeat_pixel(v.word[0], pixel_bytes));
    Vector reversed;
    UNROLL
    for (int i = 0; i < 4; i++)
        reversed.word[i] = reverse_pixels(v.word[3 - i], pixel_bytes);
    return reversed;
}

// The first `count` bytes of `head`, then the rest of `tail`.
DEVICE Vector splice_vectors(const Vector& head, Vector tail, int count)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        tail.word[i] = splice_word(head.word[i], tail.word[i], compute_min(compute_max(count - 4 * i, 0), 4));
    return tail;
}

DEVICE void extend_borders(const PadParams& params)
{
    const Strip strip = locate_strip(params.strips, get_block_index());
    const PlaneBlit& plane = params.planes[strip.plane];
    if (strip.y >= plane.dst.height)
        return;
    const int to_pixels = plane.pixel_bytes / 2; // as a shift
    const uint8_t* row =
        get_row_address(plane.src, get_run(strip.y - plane.top, plane.src.height, params.border_mode).src);

    // One run fills most vectors. At a seam, each further run overwrites the bytes from `filled` on.
    Vector v{};
    for (int filled = 0; filled < vector_bytes;) {
        const Run run = get_run((strip.x + filled - plane.left) >> to_pixels, plane.src.width >> to_pixels,
                                params.border_mode);
        const int lead = run.direction > 0   ? filled
                         : run.direction < 0 ? vector_bytes - plane.pixel_bytes - filled
                                             : 0;
        const Vector read = read_vector(row, (run.src << to_pixels) - lead, plane.src.width, 0);
        v = splice_vectors(v, orient_vector(read, run.direction, plane.pixel_bytes), filled);
        filled += run.length << to_pixels;
    }
    write_vector(plane.dst, strip.x, strip.y, mask_vector(v, params.valid_mask));
}

} // namespace cudavf

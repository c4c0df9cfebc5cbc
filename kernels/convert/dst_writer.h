// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes runs of code values in any destination layout.
#pragma once

#include "convert_params.h"
#include "kernels/common/rows.h"

namespace cudavf {

// Each is a float's bits, with the level just above its get_fraction_bits().
template <int count>
struct CodeRun {
    uint32_t components[count];
};

DEVICE uint32_t pack_shorts(uint32_t first_code, uint32_t second_code)
{
    return interleave_pixels<2>(first_code >> get_fraction_bits(2), second_code >> get_fraction_bits(2));
}

// Takes words, because a vector would be passed through local memory.
NOINLINE void store_row_end(uint8_t* address, uint32_t a, uint32_t b, uint32_t c, uint32_t d, int count)
{
    store_bytes(address, {{a, b, c, d}}, count);
}

template <int bytes>
DEVICE void store_run(const Plane& plane, int x, int y, const Vector& v)
{
    uint8_t* address = get_row_address(plane, y, x);
    if (x + bytes > plane.width)
        return store_row_end(address, v.word[0], v.word[1], v.word[2], v.word[3], plane.width - x);
    if constexpr (bytes == vector_bytes)
        store_vector(address, v);
    else if constexpr (bytes == vector_bytes / 2)
        store_half_vector(address, v);
    else
        store_scalar<4>(address, v.word[0]);
}

// From sample x of a row on.
template <int count>
DEVICE void write_samples(const Plane& plane, const BitEncoding& encoding, int x, int y,
                          const CodeRun<count>& codes)
{
    Vector v{};
    if (encoding.depth == 8) {
        UNROLL
        for (int i = 0; i < count; i += 4)
            v.word[i / 4] = collect_bytes(codes.components[i], codes.components[i + 1],
                                          codes.components[i + 2], codes.components[i + 3], 1);
        store_run<count>(plane, x, y, v);
    } else {
        UNROLL
        for (int i = 0; i < count; i += 2)
            v.word[i / 2] = pack_shorts(codes.components[i], codes.components[i + 1]) << encoding.bit_shift;
        store_run<2 * count>(plane, 2 * x, y, v);
    }
}

// A thread's packed pixels are longer than a vector, so a warp deals them out again through shared memory,
// and stores whole cache lines.
class PackedRow {
public:
    using Run = CodeRun<tuning::convert_run>;

    template <int channels, int sample_bytes>
    static DEVICE void stage_pixels(const Run (&components)[4])
    {
        const auto get_code = [&](int i) { return components[i % channels].components[i / channels]; };
        stage_words<tuning::convert_run * channels * sample_bytes / 4>([&](int i) {
            if constexpr (sample_bytes == 1)
                return collect_bytes(get_code(4 * i), get_code(4 * i + 1), get_code(4 * i + 2),
                                     get_code(4 * i + 3), 1);
            else
                return pack_shorts(get_code(2 * i), get_code(2 * i + 1));
        });
    }

    static DEVICE void stage_floats(const Run& run)
    {
        stage_words<tuning::convert_run>([&](int i) { return run.components[i]; });
    }

    // Every thread of the warp must call this. `first_pixel` is that of the warp.
    template <int max_pixel_bytes = 4>
    static DEVICE void flush_row(const Plane& plane, int pixel_bytes, int first_pixel, int y)
    {
        sync_warp();
        const int end = compute_min((first_pixel + tuning::convert_tile_width) * pixel_bytes, plane.width);
        UNROLL
        for (int i = 0; i < get_vector_count(max_pixel_bytes); i += warp_size)
            if (const int x = first_pixel * pixel_bytes + (i + get_lane()) * vector_bytes; x < end)
                store_run<vector_bytes>(plane, x, y, get_row_buffer()[i + get_lane()]);
        sync_warp();
    }

private:
    struct __attribute__((aligned(8), may_alias)) Pair {
        uint32_t first, second;
    };

    HOST_AND_DEVICE static constexpr int get_vector_count(int pixel_bytes)
    {
        return tuning::convert_tile_width * pixel_bytes / vector_bytes;
    }

    template <int count, class Function>
    static DEVICE void stage_words(Function get_word)
    {
        Pair* own = reinterpret_cast<Pair*>(get_row_buffer()) + get_lane() * (count / 2);
        UNROLL
        for (int i = 0; i < count; i += 2)
            own[i / 2] = {get_word(i), get_word(i + 1)};
    }

    static DEVICE int get_lane() { return static_cast<int>(get_thread_index() % warp_size); }

    static DEVICE AlignedVector* get_row_buffer()
    {
        SHARED AlignedVector rows[tuning::block_threads / warp_size][get_vector_count(6)];
        return rows[get_thread_index() / warp_size];
    }
};

} // namespace cudavf

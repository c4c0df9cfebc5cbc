// SPDX-License-Identifier: LGPL-2.1-or-later
// Reading and writing rows 16 bytes at a time, at any alignment, without touching a byte outside them.
#pragma once

#include "bytes.h"
#include "strips.h"

namespace cudavf {

DEVICE uint8_t* get_row_address(const Plane& plane, int y, int x = 0)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullPointerArithm): a plane without data is never filtered
    return advance_rows(plane.data + x, y, plane.pitch);
}

DEVICE int get_misalignment(const uint8_t* address)
{
    return static_cast<int>(reinterpret_cast<uintptr_t>(address) % vector_bytes);
}

DEVICE bool has_aligned_rows(const Plane& plane)
{
    return (get_misalignment(plane.data) | plane.pitch) % vector_bytes == 0;
}

struct Strip {
    int plane;
    int x; // in bytes
    int y; // past the last row for the spare threads of a plane's last block
};

template <int max_job_count>
DEVICE int find_job(const BlockMap<max_job_count>& blocks, uint32_t block)
{
    int job = 0;
    UNROLL
    for (int i = 1; i < max_job_count; i++)
        job += block >= blocks.first_block[i];
    return job;
}

DEVICE Strip locate_strip(const Strips& strips, uint32_t block)
{
    const int plane = find_job(strips.blocks, block);
    const uint32_t index =
        (block - strips.blocks.first_block[plane]) * tuning::block_threads + get_thread_index();
    const uint32_t column_count = strips.column_count[plane];
    return {plane, static_cast<int>(index % column_count) * vector_bytes,
            static_cast<int>(index / column_count) * strips.rows};
}

// Four bytes from x on, one at a time.
DEVICE uint32_t gather_word(const uint8_t* row, int x, int width, uint32_t fill_word)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        if (is_in_range(x + i, width))
            fill_word = insert_byte(fill_word, i, load_scalar<1>(row + x + i));
    return fill_word;
}

// The aligned vector that a row ends in, `count` bytes on.
NOINLINE Vector load_row_end(const uint8_t* address, int count, uint32_t fill_word)
{
    const int full_word_bytes = count & 12;
    const uint32_t last = gather_word(address + full_word_bytes, 0, count & 3, fill_word);
    Vector v;
    UNROLL
    for (int i = 0; i < 4; i++)
        v.word[i] = i < 3 && 4 * i < full_word_bytes ? load_scalar<4>(address + 4 * i)
                    : 4 * i == full_word_bytes       ? last
                                                     : fill_word;
    return v;
}

// An aligned vector of which `count` bytes, or all, lie within the row. The rest come from `fill_word`.
DEVICE Vector load_bytes(const uint8_t* address, int count, uint32_t fill_word)
{
    return count >= vector_bytes ? load_vector<Reuse::streaming>(address)
                                 : load_row_end(address, count, fill_word);
}

NOINLINE Vector gather_vector(const uint8_t* row, int x, int width, uint32_t fill_word)
{
    return {{gather_word(row, x, width, fill_word), gather_word(row, x + 4, width, fill_word),
             gather_word(row, x + 8, width, fill_word), gather_word(row, x + 12, width, fill_word)}};
}

// Bytes x to x + 15 of any row, found in the two aligned vectors that they straddle. Bytes outside the row
// come from `fill_word`, a repeated pixel.
DEVICE Vector read_vector(const uint8_t* row, int x, int width, uint32_t fill_word)
{
    const int skip = get_misalignment(row + x);
    const int low_x = x - skip;
    const int high_x = low_x + vector_bytes;
    if (low_x < 0 && x + vector_bytes > 0 && get_misalignment(row)) // the row starts within one of the two
        return gather_vector(row, x, width, fill_word);

    fill_word = rotate_bytes(fill_word, skip & 3); // extract_vector rotates it back
    Vector low = repeat_word(fill_word);
    Vector high = low;
    if (is_in_range(low_x, width))
        low = load_bytes(row + low_x, width - low_x, fill_word);
    if (skip && is_in_range(high_x, width))
        high = load_bytes(row + high_x, width - high_x, fill_word);
    return skip ? extract_vector(low, high, skip) : low;
}

// For rare paths, which share one copy of it to keep the driver's compile time down.
NOINLINE Vector read_bytes(const uint8_t* row, int x, int width, uint32_t fill_word)
{
    return read_vector(row, x, width, fill_word);
}

// A vector and the pixel on either side of it.
struct StoredRow {
    uint32_t left;
    Vector body;
    uint32_t right;
};

// Stores the first `count` bytes, or all 16. A half vector needs only half the alignment.
DEVICE void store_bytes(uint8_t* address, Vector v, int count)
{
    if (count >= vector_bytes) {
        store_vector(address, v);
        return;
    }
    UNROLL
    for (int i = 0; i < 3; i++)
        if (count >= 4 * i + 4)
            store_scalar<4>(address + 4 * i, v.word[i]);
    const uint32_t last = count < 4 ? v.word[0] : count < 8 ? v.word[1] : count < 12 ? v.word[2] : v.word[3];
    if (count & 2)
        store_scalar<2>(address + (count & 12), last);
    if (count & 1)
        store_scalar<1>(address + (count & 14), count & 2 ? last >> 16 : last);
}

DEVICE void write_vector(const Plane& plane, int x, int y, const Vector& v)
{
    store_bytes(get_row_address(plane, y, x), v, plane.width - x);
}

} // namespace cudavf
